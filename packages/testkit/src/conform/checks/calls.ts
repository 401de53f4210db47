import type { CallRecord } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import { Breach } from '../rules.js';
import { show } from '../show.js';
import {
  accepted,
  type Check,
  during,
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

/** More calls than the usual pool has threads. */
const CROWD = 40;
const LONGEST_ID = 256;

export const firstCallChecks: Check[] = [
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
    exercises: ['MSG-4', 'VER-3'],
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
      await accepted(host, host.call('count', { key, add: 10 }, { admitted: false }));
      await tempt(host);
      expectEqual('the counter before admission', await readCounter(host, key), 0);
      host.send(call.frame('admitted'));
      await expectReturn(host, call, { count: 1 });
    },
  },
];

export const callChecks: Check[] = [
  {
    rule: 'CALL-2',
    async run(host) {
      const key = host.newId();
      const unfit = [
        ['a mistyped argument', host.call('count', { key: 7, add: 1 })],
        ['a fraction for an integer', host.call('count', { key, add: 1.5 })],
        ['a boolean for an integer', host.call('count', { key, add: true })],
        ['text for an integer', host.call('count', { key, add: '1' })],
        ['null for a required argument', host.call('count', { key, add: null })],
        ['a missing argument', host.call('count', { key })],
        ['a list for its arguments', host.call('count', [key, 1])],
        ['no arguments', host.call('count', undefined)],
        ['admission and a missing argument', host.call('echo', {}, { admitted: true })],
      ] as const;
      for (const [why, call] of unfit) await expectRejection(host, call, why, 'invalid_arguments');
      const counter = await readCounter(host, key);
      if (counter !== 0)
        throw new Breach(`calls that were rejected left the counter at ${show(counter)}`, 'CALL-1');
      if (host.offerOf.has('withdraw'))
        await during('args left out, which means {}', accepted(host, host.call('withdraw', undefined)));
    },
  },
  {
    rule: 'CALL-3',
    async run(host) {
      const offerId = host.offerOf.get('echo');
      // The last two are found by a lookup that ignores case, or that sees inherited members.
      for (const tool of ['no-such-tool', 'ECHO', 'constructor'].filter((name) => !host.offerOf.has(name))) {
        const call = host.call(tool, { value: 1 }, { offerId });
        await expectRejection(host, call, `the unknown tool "${tool}"`, 'unknown_tool');
      }
      const admitted = host.call('no-such-tool', {}, { offerId, admitted: true });
      await expectRejection(host, admitted, 'admission and an unknown tool', 'unknown_tool');
      const { registrationId, services: [service] = [] } = host.registration ?? {};
      // A provider with no services need not know their frame.
      if (!service) return;
      for (const named of [service, { ...service, serviceId: 'no-such-service' }]) {
        const [call] = host.prepare('a service', undefined, { offerId });
        host.send(call.frame('service_call', { registrationId, ...named, method: 'no-such-method' }));
        await expectRejection(host, call, 'an unknown service or method', 'unknown_tool');
      }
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
  {
    rule: 'CALL-8',
    async run(host) {
      const waits = Object.entries({ ask: { forms: 1 }, stream: { length: 5_000 } });
      for (const [tool, args] of waits.filter(([name]) => host.offerOf.has(name))) {
        const crowd = Array.from({ length: CROWD }, () => host.call(tool, args));
        const last = host.call('echo', { value: 1 });
        const calls = [...crowd, last];
        await host.until({ what: `replies to ${calls.length} calls` }, () =>
          calls.every((call) => call.accepted || call.outcome),
        );
        for (const call of calls) if (!call.outcome) host.send(call.frame('admitted'));
        // It may turn calls away as overloaded, but not leave them waiting.
        await during(`${CROWD} calls of ${tool} waiting`, outcomeOf(host, last));
        host.tidy();
      }
    },
  },
  {
    rule: 'CALL-1',
    async run(host) {
      const stem = `${host.newId()} "é\\漢`.padEnd(LONGEST_ID - 1, '.');
      const calls = ['a', 'A'].map((value) => host.call('echo', { value }, { invocationId: stem + value }));
      for (const call of calls) await during('the longest ids', accepted(host, call));
      for (const call of calls) {
        host.send(call.frame('admitted'));
        await during('the longest ids', expectReturn(host, call, { value: call.id.at(-1) }));
      }
    },
  },
];
