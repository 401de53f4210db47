import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Lookout } from '../src/byte-stream/lookout.js';

/** Writes once for each delay, and gives the turns, of 0.2 ms each, spent awake before its answer came. */
function turnsAwake(...delays) {
  let now = 0;
  const due = [];
  const lookout = new Lookout(
    () => now,
    (callback) => due.push(callback),
  );
  return delays.map((delay) => {
    const answered = now + delay;
    let turns = 0;
    lookout.wrote();
    for (; due.length > 0 && now + 0.2 <= answered; turns++) {
      now += 0.2;
      due.shift()();
    }
    now = answered;
    lookout.heard();
    due.shift()?.();
    assert.equal(due.length, 0);
    return turns;
  });
}

test('a provider never stays awake for a host that takes its time', () => {
  assert.deepEqual(turnsAwake(5, 1, 100), [0, 0, 0]);
});

test('it stays awake once the host has answered at once, and gives up at the first slow answer', () => {
  assert.deepEqual(turnsAwake(0.3, 0.3, 60_000, 60_000, 0.3, 0.3), [0, 1, 3, 0, 0, 1]);
});
