import type { CallRecord } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import { Breach } from '../rules.js';
import { show } from '../show.js';
import {
  accepted,
  type Check,
  echo,
  expectEqual,
  expectReturn,
  outcomeOf,
  readCounter,
  start,
  tempt,
} from '../steps.js';

async function expectRejection(
  host: DifficultHost,
  call: CallRecord,
  why: string,
  code: string,
): Promise<void> {
  await host.until({ what: `a call with ${why} to be rejected` }, () => call.accepted || call.outcome);
  const { outcome } = call;
  if (outcome?.type === 'rejected' && outcome.code === code) return;
  throw new Breach(`a call with ${why} must be rejected as ${code}, but got ${show(outcome ?? 'accepted')}`);
}

export const callChecks: Check[] = [
  {
    rule: 'CALL-1',
    vital: true,
    async run(host) {
      const call = await start(host, 'echo', { value: 1 });
      await host.until({ what: 'echo to end', rule: 'CALL-6' }, () => call.outcome);
    },
  },
  {
    rule: 'CALL-6',
    exercises: ['MSG-4'],
    vital: true,
    async run(host) {
      const key = host.newId();
      await expectReturn(host, await start(host, 'count', { key, add: 1 }), { count: 1 });
      await tempt(host);
      expectEqual('the counter after one call', await readCounter(host, key), 1);
    },
  },
  {
    rule: 'CALL-4',
    vital: true,
    async run(host) {
      const key = host.newId();
      const call = await accepted(host, host.call('count', { key, add: 1 }));
      await tempt(host);
      expectEqual('the counter before admission', await readCounter(host, key), 0);
      host.send(call.frame('admitted'));
      await expectReturn(host, call, { count: 1 });
    },
  },
  {
    rule: 'CALL-2',
    async run(host) {
      const unfit = [
        ['a mistyped argument', host.call('count', { key: 7, add: 1 })],
        ['no arguments', host.call('count', undefined)],
        ['admission and a missing argument', host.call('echo', {}, { admitted: true })],
      ] as const;
      for (const [why, call] of unfit) await expectRejection(host, call, why, 'invalid_arguments');
    },
  },
  {
    rule: 'CALL-3',
    async run(host) {
      const call = host.call('no-such-tool', {}, { offerId: host.offerOf.get('echo') });
      await expectRejection(host, call, 'an unknown tool', 'unknown_tool');
    },
  },
  {
    rule: 'CALL-5',
    run: (host) => expectReturn(host, host.call('echo', { value: 5 }, { admitted: true }), { value: 5 }),
  },
  {
    rule: 'CALL-7',
    async run(host) {
      const outcome = await outcomeOf(host, await start(host, 'fail', { message: 'on purpose' }));
      if (outcome.type !== 'failed' || !outcome.message.includes('on purpose')) {
        throw new Breach(`expected failed, with "on purpose" in its message, got ${show(outcome)}`);
      }
      await echo(host, 'after a failure');
    },
  },
  {
    rule: 'CALL-8',
    async run(host) {
      if (host.offerOf.has('ask')) await start(host, 'ask', { forms: 1 });
      if (host.offerOf.has('stream')) await start(host, 'stream', { length: 5_000 });
      const calls = Array.from({ length: 20 }, (_, value) => host.call('echo', { value }));
      for (const call of calls) await accepted(host, call);
      for (const [value, call] of [...calls.entries()].reverse()) {
        host.send(call.frame('admitted'));
        await expectReturn(host, call, { value });
      }
    },
  },
];
