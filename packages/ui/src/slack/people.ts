// Whose token speaks for a Slack user, and how that user is told of a refusal.
import { type ClientOptions, ServerError } from 'capbroker/client';
import { messageOf } from '#protocol';
import type { Context, Thread } from './context.js';
import { message, section } from './text.js';

class NoToken extends Error {}

export function whisper(
  { slack, report }: Context,
  thread: Partial<Thread> & { channel: string },
  user: string,
  text: string,
) {
  return slack.chat
    .postEphemeral({ ...thread, user, ...message(text, [section(text)]) })
    .then(() => {}, report);
}

/** The settings with which to speak for this user. With `tokenOf`, it rejects rather than use the connector's token. */
export async function optionsFor(
  user: string,
  { options, tokenOf, report }: Context,
): Promise<ClientOptions> {
  if (!tokenOf) return options;
  const token = await (async () => tokenOf(user))().catch((error) => {
    report(`tokenOf threw for ${user}: ${messageOf(error)}`);
    throw new NoToken('Your token could not be looked up. Try again, or ask whoever runs this app.');
  });
  if (typeof token !== 'string' || !/^[!-~]+$/.test(token))
    throw new NoToken('You have no token for this. Ask whoever runs this app for one.');
  return { ...options, token };
}

/** What to tell a user, if this failure is about who they are. */
export function refusalIn(error: unknown, { tokenOf }: Context): string | undefined {
  if (error instanceof NoToken) return error.message;
  if (!tokenOf || !(error instanceof ServerError)) return undefined;
  if (error.code === 'unauthorized')
    return 'Your token was not accepted. Ask whoever runs this app for another.';
  if (error.code === 'unknown_session')
    return 'This thread is not your session. Start a thread of your own to use the tools.';
  return error.code === 'forbidden' ? error.message : undefined;
}
