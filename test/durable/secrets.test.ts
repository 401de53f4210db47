// A host that has restarted does not know the secrets of its earlier calls, and so cannot find them in a text.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { toolResult } from 'capbroker';
import { deferred } from '../rig.js';
import { accept, eventsUntil, raise, TARGET_FORM } from '../sessions/rig.js';
import { durableRig } from './rig.js';

const SECRET = 'open-sesame';
const form = { ...TARGET_FORM, fields: [{ ...TARGET_FORM.fields[0], secret: true }] };

for (const [source, ending] of [
  ['argument', 'result'],
  ['answer', 'error'],
]) {
  test(`a later host does not keep the ${ending} that reconciles a call with a secret ${source}`, async (t) => {
    const [known, finish] = [deferred(), deferred()];
    const run = async ({ pin }, ctx) => {
      const text = JSON.stringify(pin ?? (await ctx.ask(form)));
      known.resolve();
      await finish.promise;
      if (ending === 'error') throw new Error(text);
      return toolResult({ content: [{ type: 'text', text }], isError: true });
    };
    const rig = await durableRig(t, { secrets: [{ args: ['pin'] }], tools: [{ name: 'tell', run }] });
    if (source === 'argument') await rig.client.call('tell', { pin: SECRET });
    else await rig.client.answer((await raise(rig.client, 'tell')).interactionId, accept(SECRET));
    await known.promise;
    await rig.crash();
    finish.resolve();
    await rig.start({ sessions: { durable: false } });
    const events = await eventsUntil(rig.client, ({ type }) => type === 'call_reconciled');
    const { reconciled } = await rig.client.getCall(events.at(-1).callId);
    assert.doesNotMatch(JSON.stringify([events, reconciled]), new RegExp(SECRET));
    assert.deepEqual(
      [reconciled.ran, reconciled.isError, reconciled.error?.code],
      ending === 'error' ? ['yes', undefined, 'provider_failed'] : ['yes', true, undefined],
    );
  });
}
