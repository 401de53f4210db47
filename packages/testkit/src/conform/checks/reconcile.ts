import type { FrameOf } from '#protocol';
import type { CallRecord } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import { tightLimits } from '../raw-link.js';
import { Breach, NotApplicable, type RuleId } from '../rules.js';
import { show } from '../show.js';
import {
  accepted,
  type Check,
  expectEqual,
  expectStopped,
  outcomeOf,
  readCounter,
  resultOf,
  start,
  startWait,
  tempt,
} from '../steps.js';

const message = 'on purpose';

/** Asks what became of a call. */
export function inquire(host: DifficultHost, call: CallRecord): Promise<FrameOf<'reconciled'>> {
  host.send(call.frame('inquire'));
  return host.until({ what: `reconciled for ${call.tool}` }, () => call.account);
}

function cancelAndInquire(host: DifficultHost, call: CallRecord): Promise<FrameOf<'reconciled'>> {
  host.send(call.frame('cancel'));
  return inquire(host, call);
}

const check = (rule: RuleId, relies: RuleId[], run: Check['run']): Check => ({
  rule,
  relies: rule === 'REC-2' ? relies : ['REC-2', ...relies],
  async run(host) {
    if (!host.agreesTo('reconcile')) throw new NotApplicable('its hello does not list reconcile');
    await run(host);
  },
});

export const reconcileChecks: Check[] = [
  check('REC-2', [], async (host) => {
    const call = await start(host, 'count', { key: host.newId(), add: 1 });
    await outcomeOf(host, call);
    await cancelAndInquire(host, call);
    await tempt(host);
  }),
  check('REC-1', ['END-2'], async (host) => {
    const key = host.newId();
    const call = await startWait(host, key);
    host.send(call.frame('inquire'));
    await expectStopped(host, call, key, 'inquire');
  }),
  check('REC-1', ['END-1', 'CALL-4'], async (host) => {
    const key = host.newId();
    const call = await accepted(host, host.call('count', { key, add: 1 }));
    host.send(call.frame('inquire'));
    // Not through the call's record, for which it stays a call that was never admitted.
    host.link.send(call.frame('admitted'));
    await tempt(host);
    expectEqual('the counter of a call that was inquired about first', await readCounter(host, key), 0);
  }),
  check('REC-3', ['END-1', 'CALL-4'], async (host) => {
    const call = await accepted(host, host.call('count', { key: host.newId(), add: 1 }));
    expectEqual('ran, of a call that was never admitted', (await cancelAndInquire(host, call)).ran, 'no');
  }),
  check('REC-3', ['END-2'], async (host) => {
    const { ran } = await cancelAndInquire(host, await startWait(host, host.newId()));
    if (ran === 'no') throw new Breach('it said no of a tool that had begun');
  }),
  check('REC-3', ['BEGUN-1'], async (host) => {
    if (!host.takesNotBegun) return;
    const call = await start(host, 'refuse', { message, forms: 0 });
    await outcomeOf(host, call);
    // With no cancel, since to forget a call that has ended at one is a breach of REC-4.
    expectEqual('ran, of a tool that had not begun', (await inquire(host, call)).ran, 'no');
  }),
  check('REC-4', ['CALL-6'], async (host) => {
    const call = await start(host, 'count', { key: host.newId(), add: 1 });
    await resultOf(host, call);
    host.send(call.frame('cancel'));
    await tempt(host);
    const { ran, result } = await inquire(host, call);
    expectEqual('ran, of a tool that gave a result', ran, 'yes');
    expectEqual('what count had returned', result?.structuredContent, { count: 1 });
  }),
  check('REC-4', ['CALL-7', 'BEGUN-2'], async (host) => {
    const call = await start(host, 'fail', { message });
    await outcomeOf(host, call);
    const account = await cancelAndInquire(host, call);
    if (account.ran !== 'yes' || !account.message?.includes(message))
      throw new Breach(`a tool that failed needs yes and "${message}", but got ${show(account)}`);
  }),
  check('REC-5', [], async (host) => {
    const [neverSent] = host.prepare('count', {});
    expectEqual('ran, of an id that it never had', (await inquire(host, neverSent)).ran, 'maybe');
  }),
  check('REC-6', ['REC-4', 'LIM-1', 'CHUNK-1', 'CHUNK-2', 'CHUNK-3'], async (host) => {
    const call = await start(host, 'bytes', { length: 2 * tightLimits.maxMessageBytes });
    await resultOf(host, call);
    const { ran, result } = await cancelAndInquire(host, call);
    expectEqual(
      'the account of a result that fits no message',
      { ran, result },
      { ran: 'yes', result: undefined },
    );
  }),
];
