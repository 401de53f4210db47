import { messageOf } from '#protocol';
import { settle } from '../../settle.js';
import { hasHole } from '../holes.js';
import type { Stage } from './stage.js';

const MOST_TURNS = 100;

/** What a promise gives, or the message that it rejects with, within a bounded number of turns. */
export async function ending<Value>(promise: Promise<Value>): Promise<Value | string> {
  let end: { value: Value | string } | undefined;
  void promise.catch(messageOf).then((value) => {
    end = { value };
  });
  for (let turn = 0; !end && turn < MOST_TURNS; turn++) await settle();
  return end ? end.value : 'it never settles';
}

export async function expectRefusal(stage: Stage, words: string, work: Promise<unknown>): Promise<void> {
  const said = await ending(work);
  if (hasHole(said) || !`${said}`.includes(words))
    stage.flag('true-account', `"${said}" was said, where "${words}" was due`);
}
