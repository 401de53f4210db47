// Signing in and out with no host and no call.
import type { OwnerContext } from 'capbroker/host';
import { onAbort, resolveLimits, systemClock } from '#protocol';
import { dialRemote } from '../dial-remote.js';
import { checkOptions } from '../options.js';
import type { PatientFetch } from '../patient-fetch.js';
import type { Remote } from '../remote.js';
import { SignInRequired } from '../sign-in-required.js';
import { Account } from './account.js';
import { discard } from './authorizing.js';
import { type Challenge, challengeOf } from './challenge.js';
import { runFlow, signInFailed } from './flow.js';
import { type Server, settingsOf, usesOAuth } from './server.js';
import { Vault } from './vault.js';

/** Which server to sign in to, as `connectMcp` is told, and how to reach the person. */
export interface LoginMcpOptions extends Remote {
  readonly name: string;
  /** Shows the person the page to sign in at. If it throws or rejects, the sign-in ends. */
  onUrl(url: string): unknown;
  /** Scopes to ask for besides the usual ones. */
  readonly extraScopes?: readonly string[];
  /** Gives up. Nothing else ends the wait for the browser. */
  readonly signal?: AbortSignal;
}

/** What the server says to a client with no token. Some let it connect, and refuse only its calls. */
async function challengeFrom(server: Server, context: OwnerContext): Promise<Challenge | undefined> {
  let challenge: Challenge | undefined;
  const authorize =
    (fetch: PatientFetch): PatientFetch =>
    async (address, init) => {
      const reply = await fetch(address, init);
      const said = challengeOf(reply);
      if (!said) return reply;
      challenge = said;
      discard(reply);
      throw new SignInRequired();
    };
  try {
    const { stop, ended } = await dialRemote({ ...server, authorize }, false, () => {}, context);
    stop();
    await ended;
  } catch (error) {
    if (!(error instanceof SignInRequired)) throw error;
  }
  return challenge;
}

/** Signs in to an MCP server in a browser, even if there are tokens already, and stores them for `connectMcp`. */
export async function loginMcp({
  onUrl,
  extraScopes = [],
  signal,
  ...server
}: LoginMcpOptions): Promise<void> {
  checkOptions(server);
  signal?.throwIfAborted();
  const stop = new AbortController();
  const unwatch = signal && onAbort(signal, () => stop.abort(signal.reason));
  const context = { signal: stop.signal, clock: systemClock, log: () => {}, limits: resolveLimits({}) };
  const account = new Account(server, context);
  const show = async (page: string) => onUrl(page);
  try {
    if (!usesOAuth(server)) throw new Error('its oauth is false, or its headers have an Authorization');
    const challenge = await challengeFrom(server, context);
    if (!challenge && !(await account.isOffered({})))
      throw new Error('it offers no sign-in, and asks for none');
    const usual = settingsOf(server).scopes ?? challenge?.scopes ?? [];
    const wanted = { ...challenge, scopes: [...usual, ...extraScopes], isStepUp: extraScopes.length > 0 };
    await runFlow(account, wanted, (page) => show(page).catch((error) => stop.abort(error)), stop.signal);
  } catch (error) {
    signal?.throwIfAborted();
    throw signInFailed(account, error);
  } finally {
    unwatch?.();
  }
}

/** Forgets an MCP server's tokens. Resolves with whether there were any. */
export async function logoutMcp(server: Pick<LoginMcpOptions, 'name' | 'url' | 'oauth'>): Promise<boolean> {
  checkOptions(server);
  return new Vault(server).clear();
}
