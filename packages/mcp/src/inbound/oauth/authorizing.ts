// This wraps `fetch` where the transports offer an `authProvider`. That is not told which token was refused, so
// every connection would refresh in turn, and on the old transport it never hears of a missing scope.
import { clip } from '#protocol';
import type { PatientFetch, Reply } from '../patient-fetch.js';
import { SignInRequired } from '../sign-in-required.js';
import { unlessAborted } from '../unless-aborted.js';
import type { Account } from './account.js';
import { type Challenge, challengeOf } from './challenge.js';
import { covers, type Grant } from './grant.js';
import { masked } from './masked.js';
import { loginCommand } from './server.js';

/** One may find a token that another process stored, and the next may refresh that. */
const RENEWALS = 2;

/** A sink that has failed cancels its source. */
export const discard = ({ body }: Reply) =>
  void body?.pipeTo(new WritableStream({ start: (stream) => stream.error() })).catch(() => {});

function refusal(account: Account, challenge: Challenge, grant: Grant | undefined): Error {
  const { server } = account;
  const { isStepUp, scopes } = challenge;
  const command = loginCommand(server, isStepUp ? scopes : []);
  // Asking again for the same would go round for ever.
  if (isStepUp && grant && covers(grant, scopes))
    return new Error(
      clip(`it wants more access than signing in gave (HTTP 403). To try again, run: ${command}`),
    );
  account.need = { ...challenge, refused: grant?.accessToken };
  const what = isStepUp && grant ? 'needs you to sign in again, for more access' : 'needs you to sign in';
  return new SignInRequired(clip(`MCP server "${server.name}" ${what}. At a terminal, run: ${command}`));
}

/** Sends the account's token with each request. One that is refused has not run, and is sent again with a newer token. */
export const authorizing =
  (account: Account) =>
  (fetch: PatientFetch): PatientFetch =>
  async (address, init) => {
    const wait = <Result>(work: Promise<Result>) => unlessAborted(work, init?.signal);
    let grant = await wait(account.current());
    for (let renewals = 0; ; renewals++) {
      const token = grant?.accessToken;
      const headers = new Headers(init?.headers);
      if (token) headers.set('authorization', `Bearer ${token}`);
      const sent = await fetch(address, { ...init, headers });
      // The old transport's stream may open with no token, and later carry the replies to requests that had one.
      const reply = token || init?.method !== 'POST' ? masked(sent, () => account.secrets) : sent;
      const challenge = challengeOf(reply);
      if (!challenge) return reply;
      try {
        const renewal = () => (challenge.isStepUp ? account.reload() : account.renew(token));
        const next = renewals < RENEWALS ? await wait(renewal()) : grant;
        if (next?.accessToken === token || !next) {
          if (await wait(account.isOffered(challenge))) throw refusal(account, challenge, next);
          return reply;
        }
        grant = next;
      } catch (error) {
        discard(reply);
        throw error;
      }
      discard(reply);
    }
  };
