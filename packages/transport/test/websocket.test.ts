import assert from 'node:assert/strict';
import { test } from 'node:test';
import { defaultLimits } from 'capbroker/protocol';
import { dial, listenOnPort } from '#transport';

test('both ends of a WebSocket count the bytes they read, so that a slow message is not taken for silence', async (t) => {
  let onChannel;
  const accepted = new Promise((resolve) => {
    onChannel = resolve;
  });
  const listener = await listenOnPort({}, { limits: defaultLimits, onChannel, onTrouble: assert.fail });
  const ends = [await dial(listener.url, {}), await accepted];
  t.after(() => {
    for (const end of ends) end.destroy();
    return listener.close();
  });
  const arrivals = ends.map((end) => new Promise((message) => end.listen({ message, closed() {} })));
  for (const end of ends) end.send(new Uint8Array(10_000));
  await Promise.all(arrivals);
  for (const end of ends) assert.ok(end.bytesRead > 10_000);
});
