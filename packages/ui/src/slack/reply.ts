// A turn's reply as messages. The id of each one's first block names it, so that it can be found again.
import type { CallRecord, TurnRecord } from 'capbroker/client';
import { inert } from '#protocol';
import { type Context, sessionIdOf, type Thread } from './context.js';
import type { Posted } from './outbox.js';
import { message, section, sections } from './text.js';

/** Slack refuses a message whose blocks hold much more than this many sections' worth. */
const SECTIONS_PER_MESSAGE = 6;
const MOST_MESSAGES = 5;
const MARK = 'capbroker:';

/** A `notice` says why there is no reply, and so does not stand for one. */
export const markOf = (kind: 'reply' | 'notice', turnId: string) => `${MARK}${kind}:${turnId}:`;

const markIn = ({ blocks }: Posted) => blocks?.[0]?.block_id ?? '';

/** Earlier releases named no reply. Theirs are the messages that begin with a section, which no card does. */
export const hasUnmarkedReply = (posted: readonly Posted[], turnId: string) =>
  posted.some(
    (one) =>
      Number(one.ts) > Number(turnId) && one.blocks?.[0]?.type === 'section' && !markIn(one).startsWith(MARK),
  );

export const hasReply = (posted: readonly Posted[], turnId: string) =>
  posted.some((one) => markIn(one).startsWith(markOf('reply', turnId)));

function noteOf({ stopReason, error }: TurnRecord, calls: readonly CallRecord[]): string {
  if (stopReason === 'end_turn') return '';
  if (stopReason !== 'cancelled') return error?.message ?? `The turn ended: ${stopReason}.`;
  const unsure = new Set(calls.filter((call) => call.error?.ran === 'maybe').map(({ tool }) => inert(tool)));
  return `The turn was cancelled.${unsure.size > 0 ? ` ${[...unsure].join(', ')} may have run.` : ''}`;
}

/** `calls` matter only to a turn that was cancelled. */
export const replyOf = (turn: TurnRecord, calls: readonly CallRecord[]): string =>
  [turn.text.trim() && turn.text, noteOf(turn, calls)].filter(Boolean).join('\n\n') || 'Done.';

/** Posts those parts of a text that are not among `posted`. */
export async function say(
  { outbox }: Context,
  thread: Thread,
  mark: string,
  text: string,
  posted: readonly Posted[] = [],
): Promise<void> {
  const room = SECTIONS_PER_MESSAGE * MOST_MESSAGES;
  const blocks = sections(text);
  if (blocks.length > room)
    blocks.splice(
      room - 1,
      Infinity,
      section(`The rest is too long for Slack. It is in session ${sessionIdOf(thread)}.`),
    );
  for (let at = 0; at < blocks.length; at += SECTIONS_PER_MESSAGE) {
    const part = blocks
      .slice(at, at + SECTIONS_PER_MESSAGE)
      .map((block, place) => ({ ...block, block_id: mark + (at + place) }));
    const isIt = (one: Posted) => markIn(one) === mark + at;
    if (!posted.some(isIt)) await outbox.post(thread, message(text, part), { isIt });
  }
}
