import { messageOf } from '#protocol';
import { unlessAborted } from '../unless-aborted.js';
import type { Account } from './account.js';
import { Attempt, type Terms } from './attempt.js';
import { listenForCallback } from './callback.js';
import type { Challenge } from './challenge.js';
import { settingsOf } from './server.js';

/** A registration that nobody came to use. The next flow takes it, so that unattended calls do not each make one. */
const unused = new WeakMap<Account, Pick<Terms, 'client'> & { url: string; scope: string }>();

async function listen(account: Account) {
  const { log } = account.context;
  const { callbackPort } = settingsOf(account.server);
  if (callbackPort)
    return listenForCallback(callbackPort, log).catch(() => {
      throw new Error(`port ${callbackPort} is in use or not allowed. Free it, or change oauth.callbackPort`);
    });
  const earlier = unused.get(account);
  return listenForCallback(earlier ? Number(new URL(earlier.url).port) : 0, log).catch(() =>
    listenForCallback(0, log),
  );
}

/**
 * One sign-in in a browser, from opening the port to storing the tokens. Nothing of it is left when it settles.
 * It registers anew: an issuer that has forgotten a client says so only in the browser, and never sends it back.
 */
export async function runFlow(
  account: Account,
  { resourceMetadataUrl, scopes: named, isStepUp }: Challenge,
  show: (page: string) => void,
  signal: AbortSignal,
): Promise<void> {
  const { server, context } = account;
  const last = await account.reload();
  const { scopes: chosen } = settingsOf(server);
  const wanted = isStepUp ? [...(last?.scopes ?? []), ...(chosen ?? []), ...named] : (chosen ?? named);
  const scopes = [...new Set(wanted)];
  const scope = scopes.join(' ');
  const callback = await listen(account);
  try {
    const earlier = unused.get(account);
    const client = earlier?.url === callback.url && earlier.scope === scope ? earlier.client : undefined;
    const terms = { resourceMetadataUrl, scopes, client, issuer: last?.issuer };
    const attempt = new Attempt(server, terms, callback, { clock: context.clock, signal });
    const page = await attempt.begin();
    unused.set(account, { client: attempt.client, url: callback.url, scope });
    show(page);
    const { params, tell } = await unlessAborted(callback.arrived, signal);
    unused.delete(account);
    try {
      await account.keep(await attempt.finish(params));
      tell(`You are signed in to ${server.name}. You can close this page.`);
    } catch (error) {
      tell(`Sign-in to ${server.name} failed: ${messageOf(error)}`);
      throw error;
    }
  } finally {
    await callback.close();
  }
}

export const signInFailed = ({ server }: Account, error: unknown) =>
  new Error(`Sign-in to MCP server "${server.name}" failed: ${messageOf(error)}`);
