import type { CallRecord } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import {
  accepted,
  answer,
  type Check,
  echo,
  expectEqual,
  expectReturn,
  expectStopped,
  formOf,
  openStream,
  readCounter,
  resultOf,
  saying,
  start,
  tempt,
} from '../steps.js';

const ENDINGS = ['cancel', 'release'];

/** Checks that each ending stops a tool which counts its stop, once it has sent what `isWaiting` looks for. */
const stopping = (tool: string, isWaiting: (call: CallRecord) => unknown): Check => ({
  rule: 'END-2',
  async run(host) {
    const begin = async (key: string) => {
      const call = await start(host, tool, { key });
      await host.until({ what: `${tool} to begin its wait` }, () => Boolean(isWaiting(call)));
      return call;
    };
    const spared = host.newId();
    await begin(spared);
    for (const ending of ENDINGS) {
      const key = host.newId();
      const call = await begin(key);
      host.send(call.frame(ending));
      await expectStopped(host, call, key, ending);
    }
    expectEqual(`the stops of a ${tool} that nobody ended`, await readCounter(host, spared), 0);
  },
});

/** Ends a call that is waiting, and returns once the provider has read that. */
async function endWaiting(host: DifficultHost, call: CallRecord, ending: string): Promise<void> {
  call.endedWaiting = true;
  host.send(call.frame(ending));
  await echo(host, 'after the end');
}

export const endingChecks: Check[] = [
  {
    rule: 'END-1',
    async run(host) {
      const key = host.newId();
      for (const ending of ENDINGS) {
        const call = await accepted(host, host.call('count', { key, add: 1 }));
        host.send(call.frame(ending));
        const hasty = host.call('count', { key, add: 1 });
        host.send(hasty.frame(ending));
      }
      await tempt(host);
      expectEqual('the counter of calls that were never admitted', await readCounter(host, key), 0);
    },
  },
  stopping('wait', (call) => call.progressed),
  stopping('wait_for_answer', (call) => call.openForm),
  stopping('wait_for_credit', (call) => call.isStream),
  {
    // A wait that lives on shows when it gets what it waited for.
    rule: 'END-2',
    relies: ['FORM-3', 'FORM-4'],
    async run(host) {
      const spared = await start(host, 'ask', { forms: 1 });
      const sparedForm = await formOf(host, spared, 1);
      for (const ending of ENDINGS) {
        const call = await start(host, 'ask', { forms: 2 });
        const form = await formOf(host, call, 1);
        await endWaiting(host, call, ending);
        host.send(answer(call, form, saying('too late')));
      }
      await tempt(host);
      host.send(answer(spared, sparedForm, saying('spared')));
      await expectReturn(host, spared, { answers: [saying('spared')] });
    },
  },
  {
    rule: 'END-2',
    async run(host) {
      for (const ending of ENDINGS) {
        const call = await openStream(host, 'stream', { length: 20_000 });
        await endWaiting(host, call, ending);
        host.send(call.frame('credit', { chunks: 1 }));
      }
      await tempt(host);
    },
  },
  {
    rule: 'END-1',
    relies: ['MSG-1', 'END-2'],
    async run(host) {
      const key = host.newId();
      for (const ending of ENDINGS) {
        const ended = await accepted(host, host.call('count', { key, add: 10 }));
        // Not through the call's record, for which it stays a call that was never admitted.
        host.send(ended.frame(ending));
        host.link.send(ended.frame('admitted'));
        const [batched, frame] = host.prepare('count', { key, add: 1 });
        host.send(frame, batched.frame(ending));
      }
      await tempt(host);
      expectEqual('the counter of calls that were ended first', await readCounter(host, key), 0);
    },
  },
  {
    rule: 'END-3',
    async run(host) {
      const key = host.newId();
      const call = await start(host, 'count', { key, add: 1 });
      await resultOf(host, call);
      const late = [
        call.frame('admitted'),
        call.frame('credit', { chunks: 1 }),
        answer(call, '1', saying('late')),
        call.frame('cancel'),
        call.frame('release'),
      ];
      const invocationId = host.newId();
      for (const frame of late) host.send(frame);
      for (const frame of late) host.send({ ...frame, invocationId });
      await tempt(host);
      expectEqual('the counter after a second admitted', await readCounter(host, key), 1);
    },
  },
];
