// A loaded session's turns: those that are over, and the one that still runs.
import type { StopReason } from '@agentclientprotocol/sdk';
import { messageOf } from '#protocol';
import type { SessionContext } from './context.js';
import { replayOf } from './prompt-content.js';
import { saying, Transcript } from './transcript.js';
import type { Found, Turn } from './turn.js';

const ENDINGS: Partial<Record<StopReason, string>> = {
  cancelled: 'The turn was cancelled.',
  max_tokens: 'The turn stopped at its limit of tokens.',
  max_turn_requests: 'The turn stopped at its limit of steps.',
  refusal: 'The model refused to go on.',
};

/** Tells the editor of every turn so far, and gives the one that has not ended. */
export async function replay(
  { client, send }: SessionContext,
  signal: AbortSignal,
): Promise<Found | undefined> {
  let running: Found | undefined;
  for (const turn of await client.turns({ signal })) {
    const { turnId } = turn;
    const transcript = new Transcript();
    for (const block of turn.content)
      await send({ sessionUpdate: 'user_message_chunk', content: replayOf(block) });
    for (const update of transcript.catchUp(turn, await client.callsOfTurn(turnId, { signal })))
      await send(update);
    if (turn.state === 'running') running = { turnId, transcript };
  }
  return running;
}

/** Follows it until it ends or `signal` aborts. No prompt waits for that end, so it is told in updates. */
export async function followToEnd(turn: Turn, signal: AbortSignal, { send }: SessionContext): Promise<void> {
  const [stopReason, said] = await turn.rejoin(signal).then(
    (reason) => [reason, ENDINGS[reason]],
    (error) => ['error', messageOf(error)],
  );
  if (signal.aborted) return;
  if (said) void send(saying(`\n\n${said}\n\n`));
  await send({ sessionUpdate: 'session_info_update', _meta: { 'capbroker/stopReason': stopReason } });
}
