// A call whose outcome is unknown is kept only while its provider might still tell of it.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { coreOf } from '#host';
import { failureOf, nextEvent } from '../rig.js';
import { durableRig, until } from './rig.js';

const limits = { resumeGraceMs: 0, withdrawalMs: 0, reattachMs: 1_000 };

/** Kills the rig's provider under a call. Gives a way to ask whether the host still has that call. */
async function orphanIn(t) {
  const rig = await durableRig(t, { limits, provider: { instance: 'first' } });
  const failed = failureOf(rig.host.call('work'));
  const { invocationId } = await rig.began;
  const gone = nextEvent(rig.host, 'provider_disconnected');
  rig.relay.cut();
  await Promise.all([rig.provider.close(), gone]);
  assert.equal((await failed).ran, 'maybe');
  const isKept = () => coreOf(rig.host, 'test').workings.broker.optionsOf(invocationId) !== undefined;
  const comeAndGo = async () => {
    const provider = await rig.connect({ url: rig.listening.url, tools: [] });
    await Promise.all([nextEvent(rig.host, 'provider_disconnected'), provider.close()]);
  };
  await comeAndGo();
  assert.equal(isKept(), true);
  return { rig, isKept, comeAndGo };
}

test('an unknown outcome is forgotten when its instance is back without the call', async (t) => {
  const { rig, isKept } = await orphanIn(t);
  await rig.connect({ instance: 'first' });
  assert.equal(isKept(), false);
});

test('an unknown outcome is forgotten at the next loss after reattachMs', async (t) => {
  const { rig, isKept, comeAndGo } = await orphanIn(t);
  rig.clock.advance(limits.reattachMs + 1);
  await comeAndGo();
  assert.equal(isKept(), false);
});

test('an unknown outcome is forgotten once 64 later links have been lost', async (t) => {
  const { rig, isKept, comeAndGo } = await orphanIn(t);
  await Promise.all(Array.from({ length: 63 }, comeAndGo));
  await until(() => rig.host.stats().connections === 0);
  assert.equal(isKept(), false);
});
