import type { CallRecord } from '../call-record.js';
import { type DifficultHost, lackedToReattach } from '../difficult-host.js';
import { tightLimits } from '../raw-link.js';
import { Breach, NotApplicable, type RuleId } from '../rules.js';
import { show } from '../show.js';
import {
  accepted,
  answer,
  type Check,
  expectEqual,
  expectReturn,
  expectStopped,
  formOf,
  openStream,
  outcomeOf,
  readCounter,
  resultOf,
  saying,
  start,
  startWait,
  tempt,
} from '../steps.js';
import { inquire } from './reconcile.js';
import { restart } from './relink.js';

const DURABLE = { durable: true };
const CHUNKED = { length: 3 * tightLimits.maxMessageBytes };
const SHORT_HOLD_MS = 300;
/** Two clocks need not agree to the millisecond. */
const CLOCK_SLACK_MS = 20;
const FORMS: RuleId[] = ['FORM-1', 'FORM-2', 'FORM-3', 'FORM-4', 'FORM-5'];
const CHUNKS: RuleId[] = ['CHUNK-1', 'CHUNK-2', 'CHUNK-3'];

function needFeature({ subject, hello }: DifficultHost): void {
  if (!subject.nextChannel) throw new NotApplicable('this transport has no reattach');
  if (!hello?.features.includes('reattach')) throw new NotApplicable('its hello does not list reattach');
}

/** A check that begins on a link with the feature. */
const check = (rule: RuleId, relies: RuleId[], run: Check['run']): Check => ({
  rule,
  relies: rule === 'HOLD-4' ? ['HOLD-1'] : ['HOLD-1', 'HOLD-4', ...relies],
  async run(host) {
    needFeature(host);
    if (!host.agreesTo('reattach') || Object.keys(host.terms.limits).length > 0) await restart(host);
    await run(host);
  },
});

const unadmitted = (host: DifficultHost, key: string) =>
  accepted(host, host.call('count', { key, add: 1 }, DURABLE));

async function finished(host: DifficultHost, tool: string, args: unknown): Promise<CallRecord> {
  const call = await start(host, tool, args, DURABLE);
  await outcomeOf(host, call);
  return call;
}

function expectHeld(...calls: CallRecord[]): void {
  const lost = calls.find((call) => !call.isAnnounced);
  if (lost) throw new Breach(`no held came before register for a call of ${lost.tool} that was not released`);
}

function reattach(host: DifficultHost, call: CallRecord, interactionId?: string): CallRecord {
  host.send(call.frame('reattach', interactionId === undefined ? {} : { interactionId }));
  return call;
}

async function expectFailed(host: DifficultHost, call: CallRecord, isUnknown: boolean): Promise<void> {
  const outcome = await outcomeOf(host, call);
  if (outcome.type === 'failed' && Boolean(outcome.outcomeUnknown) === isUnknown) return;
  const wanted = `failed ${isUnknown ? 'with' : 'without'} outcomeUnknown`;
  throw new Breach(`reattach must end this call of ${call.tool} as ${wanted}, but got ${show(outcome)}`);
}

export const reattachChecks: Check[] = [
  {
    rule: 'HOLD-1',
    async run(host) {
      needFeature(host);
      const lacked = lackedToReattach(host.hello);
      if (lacked) throw new Breach(`its hello lists reattach, and lacks ${lacked}`);
    },
  },
  check('HOLD-4', [], async (host) => {
    const calls = [await unadmitted(host, host.newId()), await unadmitted(host, host.newId())];
    await restart(host);
    expectHeld(...calls);
  }),
  check('HOLD-2', [], async (host) => {
    const key = host.newId();
    const calls = [await finished(host, 'count', { key: host.newId(), add: 1 })];
    if (host.offerOf.has('wait')) calls.push(await startWait(host, key, DURABLE));
    for (const isPolite of [false, true]) {
      await restart(host, { isPolite });
      expectHeld(...calls);
    }
    await tempt(host);
    expectEqual('the stops of a durable wait whose link ended', await readCounter(host, key), 0);
  }),
  check('HOLD-3', ['END-2', 'REC-2', 'REC-3', 'REC-4'], async (host) => {
    const key = host.newId();
    const running = host.offerOf.has('wait') ? await startWait(host, key) : undefined;
    const waiting = await accepted(host, host.call('count', { key: host.newId(), add: 1 }));
    const over = await start(host, 'count', { key: host.newId(), add: 1 });
    await resultOf(host, over);
    await restart(host);
    expectHeld(waiting, over);
    if (running) await expectStopped(host, running, key, 'its link ended');
    expectEqual('ran, of a held call that was never admitted', (await inquire(host, waiting)).ran, 'no');
    expectEqual('the result of a held call', (await inquire(host, over)).result?.structuredContent, {
      count: 1,
    });
  }),
  check('HOLD-5', ['CALL-4'], async (host) => {
    const key = host.newId();
    await unadmitted(host, key);
    await finished(host, 'echo', { value: 'not yet asked for' });
    if (host.offerOf.has('ask')) await formOf(host, await start(host, 'ask', { forms: 1 }, DURABLE), 1);
    await restart(host);
    await tempt(host);
    expectEqual('the counter of a held call that was never admitted', await readCounter(host, key), 0);
  }),
  check('HOLD-6', ['HOLD-2', 'HOLD-5'], async (host) => {
    const [key, stops] = [host.newId(), host.newId()];
    const call = await unadmitted(host, key);
    const running = host.offerOf.has('wait') ? await startWait(host, stops, DURABLE) : undefined;
    await restart(host);
    if (running) reattach(host, running);
    await expectReturn(host, reattach(host, call), { count: 1 });
    await restart(host);
    reattach(host, call);
    await tempt(host);
    expectEqual('the counter of a call that was taken up twice', await readCounter(host, key), 1);
    if (!running) return;
    expectEqual('the stops of a wait that was taken up', await readCounter(host, stops), 0);
    host.send(reattach(host, running).frame('cancel'));
    await expectStopped(host, running, stops, 'it was taken up and cancelled');
  }),
  check('HOLD-7', ['HOLD-2', 'HOLD-6', ...FORMS], async (host) => {
    const ask = (forms: number) => start(host, 'ask', { forms }, DURABLE);
    const [known, unheard, answered] = [await ask(1), await ask(1), await ask(2)];
    const [knownForm, unheardForm] = [await formOf(host, known, 1), await formOf(host, unheard, 1)];
    const first = await formOf(host, answered, 1);
    host.send(answer(answered, first, saying('one')));
    const second = await formOf(host, answered, 2);
    await restart(host);
    reattach(host, known, knownForm);
    expectEqual('the id of a form asked again', await formOf(host, reattach(host, unheard), 1), unheardForm);
    // This host stored the first answer, and died before it heard of the second form.
    host.send(answer(reattach(host, answered, first), first, saying('one')));
    expectEqual('the id of the form after a stored answer', await formOf(host, answered, 2), second);
    expectEqual('the forms withdrawn before that one', answered.withdrawn, [first]);
    await tempt(host);
    host.send(answer(known, knownForm, saying('known')));
    host.send(answer(unheard, unheardForm, saying('unheard')));
    host.send(answer(answered, second, saying('two')));
    await expectReturn(host, known, { answers: [saying('known')] });
    await expectReturn(host, unheard, { answers: [saying('unheard')] });
    await expectReturn(host, answered, { answers: [saying('one'), saying('two')] });
  }),
  check('HOLD-8', ['HOLD-2', 'HOLD-6', 'CALL-7'], async (host) => {
    const counted = await finished(host, 'count', { key: host.newId(), add: 1 });
    const failed = await finished(host, 'fail', { message: 'on purpose' });
    await restart(host);
    await expectReturn(host, reattach(host, counted), { count: 1 });
    await expectFailed(host, reattach(host, failed), false);
  }),
  check('HOLD-8', ['HOLD-2', 'HOLD-6', ...CHUNKS], async (host) => {
    const call = await start(host, 'bytes', CHUNKED, DURABLE);
    const { content } = await resultOf(host, call);
    await restart(host);
    expectEqual(
      'a chunked result, sent again',
      (await resultOf(host, reattach(host, call))).content,
      content,
    );
  }),
  check('HOLD-9', ['HOLD-2', 'HOLD-8', 'END-2', 'STREAM-1'], async (host) => {
    const call = await openStream(host, 'stream', CHUNKED, DURABLE);
    await restart(host);
    const outcome = await outcomeOf(host, reattach(host, call));
    if (outcome.type !== 'failed' || call.transfer)
      throw new Breach(`a stream that had begun must only fail, but got ${show(outcome)}`);
  }),
  check('HOLD-10', ['HOLD-2', 'HOLD-6', 'END-1'], async (host) => {
    const stopped = await unadmitted(host, host.newId());
    host.send(stopped.frame('cancel'));
    await restart(host);
    const [neverSent] = host.prepare('count', {});
    await expectFailed(host, reattach(host, neverSent), true);
    const { type } = await outcomeOf(host, reattach(host, stopped));
    expectEqual('the end of a call that was stopped before admission', type, 'not_begun');
  }),
  check('HOLD-11', ['HOLD-2', 'HOLD-6'], async (host) => {
    const [key, stops] = [host.newId(), host.newId()];
    const waiting = await unadmitted(host, key);
    const calls = host.offerOf.has('wait') ? [waiting, await startWait(host, stops, DURABLE)] : [waiting];
    for (const call of calls) host.send(call.frame('park'));
    await host.until({ what: 'held, in answer to park' }, () => calls.every((call) => call.isAnnounced));
    await restart(host, { isPolite: true });
    expectHeld(...calls);
    await expectReturn(host, reattach(host, waiting), { count: 1 });
    expectEqual('the stops of a wait that was parked', await readCounter(host, stops), 0);
  }),
  check('HOLD-12', ['HOLD-2', 'HOLD-5', 'END-2'], async (host) => {
    const [key, stops] = [host.newId(), host.newId()];
    const waiting = await unadmitted(host, key);
    const over = await finished(host, 'echo', { value: 'to be forgotten' });
    const running = host.offerOf.has('wait') ? await startWait(host, stops, DURABLE) : undefined;
    await restart(host);
    for (const call of [waiting, over, running]) if (call) host.send(call.frame('release'));
    if (running) await expectStopped(host, running, stops, 'it was held and released');
    const again = await start(host, 'count', { key, add: 10 }, { ...DURABLE, invocationId: waiting.id });
    await expectReturn(host, again, { count: 10 });
    await restart(host);
    if (over.isAnnounced) throw new Breach('it still holds a call that was released');
  }),
  check('HOLD-13', ['HOLD-2', 'HOLD-10', 'END-2'], async (host) => {
    host.need('wait');
    await restart(host, { limits: { reattachMs: SHORT_HOLD_MS } });
    const key = host.newId();
    const call = await startWait(host, key, DURABLE);
    const began = performance.now();
    await restart(host);
    await expectStopped(host, call, key, `a reattachMs of ${SHORT_HOLD_MS} began`);
    if (performance.now() - began < SHORT_HOLD_MS - CLOCK_SLACK_MS)
      throw new Breach(`it stopped a held call before a reattachMs of ${SHORT_HOLD_MS}`);
    await expectFailed(host, reattach(host, call), true);
  }),
  check('HOLD-14', ['HOLD-2', 'HOLD-8', ...CHUNKS], async (host) => {
    host.need('bytes');
    await restart(host, { limits: { maxHeldBytes: CHUNKED.length / 2 } });
    const call = await finished(host, 'bytes', CHUNKED);
    await restart(host);
    expectHeld(call);
    await expectFailed(host, reattach(host, call), false);
  }),
  // Last, since it leaves the link without features that the checks after it need.
  check('HOLD-15', ['END-2'], async (host) => {
    const key = host.newId();
    const call = host.offerOf.has('wait') ? await startWait(host, key, DURABLE) : undefined;
    await unadmitted(host, host.newId());
    await restart(host, { offersFeatures: false });
    if (call) await expectStopped(host, call, key, 'a welcome without reattach');
    await tempt(host);
  }),
];
