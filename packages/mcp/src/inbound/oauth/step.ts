// Sign-in as a URL step of a call.
import type { ToolContext } from 'capbroker/provider';
import { type Answer, onAbort, pause } from '#protocol';
import { unlessAborted } from '../unless-aborted.js';
import type { Account, Need } from './account.js';
import { runFlow, signInFailed } from './flow.js';
import { covers, hasExpired } from './grant.js';
import { loginCommand } from './server.js';

/** An app that accepts every form at once must not be asked without end. */
const REMINDERS = 5;
/** How long the browser is waited for after that, if the call's own timer allows. */
const LAST_WAIT_MS = 600_000;
const NO_CHALLENGE: Need = { scopes: [], isStepUp: false };

type Caller = Pick<ToolContext, 'ask' | 'signal'>;

/** A flow, which lasts for as long as any call waits on it. */
interface Shared {
  readonly page: Promise<string>;
  readonly done: Promise<void>;
  readonly stop: AbortController;
  callers: number;
}

function share(account: Account, need: Need): Shared {
  const stop = new AbortController();
  let show = (_page: string) => {};
  const page = new Promise<string>((resolve) => {
    show = resolve;
  });
  const done = runFlow(account, need, show, stop.signal).finally(() => stop.abort());
  return { page, done, stop, callers: 0 };
}

/** Whether another call, or another process, has signed in since. */
async function isMet(account: Account, { refused, isStepUp, scopes }: Need): Promise<boolean> {
  const grant = await account.reload();
  if (!grant || grant.accessToken === refused || (isStepUp && !covers(grant, scopes))) return false;
  return Boolean(grant.refreshToken) || !hasExpired(grant, account.context.clock.now());
}

function whyNot(answer: Answer): string {
  if (answer.action !== 'accept' && answer.reason === 'unattended') return 'there was nobody to ask';
  return answer.action === 'decline' ? 'it was declined' : 'it was cancelled';
}

/** Keeps a form open, since the call's timer stands still under one. People accept a URL step as they open its page. */
async function attend(account: Account, need: Need, url: string, ctx: Caller, signal: AbortSignal) {
  const { server, context } = account;
  const step = { message: `Sign in to ${server.name} (${new URL(server.url).host}) to go on.`, url };
  // With no URL, or an app that opens each step's page would open it again.
  const reminder = {
    message: `Finish signing in to ${server.name} in your browser. This closes by itself when you have.`,
    fields: [],
  };
  const giveUp = (why: string) => new Error(`${why}. At a terminal, run: ${loginCommand(server)}`);
  for (let asked = 0; asked <= REMINDERS; asked++) {
    const answer = await ctx.ask(asked === 0 ? step : reminder, { signal });
    if (await isMet(account, need)) return;
    if (answer.action !== 'accept') throw giveUp(whyNot(answer));
  }
  await pause(context.clock, LAST_WAIT_MS, 'interaction', signal);
  throw giveUp('it was not finished in the browser');
}

/** Makes a dialer's `signIn`. Calls that want it at the same time are all shown the same page. */
export function signInStep(account: Account): (ctx: Caller) => Promise<void> {
  let latest: Shared | undefined;

  const join = async (need: Need, ctx: Caller) => {
    // One that is ending may still hold the port.
    while (latest?.stop.signal.aborted) {
      const ending = latest;
      await ending.done.catch(() => {});
      if (latest === ending) latest = undefined;
    }
    latest ??= share(account, need);
    const flow = latest;
    flow.callers++;
    const leave = new AbortController();
    const { signal } = leave;
    const sources = [ctx.signal, account.context.signal];
    const watches = sources.map((source) => onAbort(source, () => leave.abort(source.reason)));
    for (const source of sources) if (source.aborted) leave.abort(source.reason);
    try {
      const attended = flow.page.then((page) => attend(account, need, page, ctx, signal));
      await unlessAborted(Promise.race([flow.done, attended]), signal);
    } finally {
      leave.abort();
      for (const unwatch of watches) unwatch();
      if (--flow.callers === 0) {
        flow.stop.abort();
        await flow.done.catch(() => {});
      }
    }
  };

  return async (ctx) => {
    const need = account.need ?? NO_CHALLENGE;
    try {
      ctx.signal.throwIfAborted();
      // The flow that a call first joins may have begun for fewer scopes than it needs.
      for (let flows = need.isStepUp ? 2 : 1; flows > 0 && !(await isMet(account, need)); flows--)
        await join(need, ctx);
    } catch (error) {
      ctx.signal.throwIfAborted();
      throw signInFailed(account, error);
    }
  };
}
