import assert from 'node:assert/strict';
import { on } from 'node:events';
import { test } from 'node:test';
import { portChannel } from '../src/port.js';

test('a stray message ends a port channel, which can still tell the other end why', async () => {
  const { port1, port2 } = new MessageChannel();
  const channel = portChannel(port1);
  const messages = on(port2, 'message', { close: ['close'] });
  port2.postMessage({ meantFor: 'someone else' });
  const fault = await new Promise((closed) => channel.listen({ message: assert.fail, closed }));
  assert.equal(fault.code, 'protocol_violation');
  channel.send(Uint8Array.of(1));
  channel.close();
  const heard = [];
  for await (const [message] of messages) heard.push(message);
  assert.deepEqual(heard, [Uint8Array.of(1), null]);
});
