import assert from 'node:assert/strict';
import { test } from 'node:test';
import { eventOf, eventsUntil, sessionRig } from './rig.js';

const image = { type: 'image', mimeType: 'image/png', data: 'AQID' };

test('an image or a link is read back as a resource with text, which every client knows', async (t) => {
  const { client } = await sessionRig(t);
  const { turnId } = await client.prompt([image, { type: 'resource_link', uri: 'file:///a/', name: 'a' }]);
  const kept = [
    { uri: 'attachment:image', mimeType: 'image/png', text: 'An image (image/png).', image: 'AQID' },
    { uri: 'file:///a/', text: 'A link to a, which was not opened.', link: 'a' },
  ].map((resource) => ({ type: 'resource', resource }));
  assert.deepEqual((await eventOf(client, 'turn_started')).content, kept);
  assert.deepEqual((await client.getTurn(turnId, { wait: true })).content, kept);
  const again = await client.prompt(kept);
  assert.deepEqual((await client.getTurn(again.turnId, { wait: true })).content, kept);
});

test('an image that is not base64, or not of an image type, is refused with the cause', async (t) => {
  const { client } = await sessionRig(t);
  await assert.rejects(client.prompt([{ ...image, data: 'data:image/png;base64,AQID' }]), /in base64/);
  await assert.rejects(client.prompt([{ ...image, mimeType: 'text/html' }]), /such as image\/png/);
});

test('notes reach later turns one by one, and no client', async (t) => {
  const seen = [];
  const runTurn = (turn) => {
    seen.push(turn.history.map(({ notes }) => notes));
    for (const note of ['jotted', 'down']) turn.remember(note);
  };
  const { client } = await sessionRig(t, { runTurn });
  for (const text of ['a', 'b']) await client.getTurn((await client.prompt(text)).turnId, { wait: true });
  assert.deepEqual(seen, [[], [['jotted', 'down']]]);
  assert.doesNotMatch(
    JSON.stringify([await client.turns(), await eventsUntil(client, 'turn_ended')]),
    /jotted/,
  );
});
