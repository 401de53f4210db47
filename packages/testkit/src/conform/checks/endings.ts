import { setTimeout as sleep } from 'node:timers/promises';
import { Breach } from '../rules.js';
import {
  accepted,
  answer,
  type Check,
  expectEqual,
  readCounter,
  resultOf,
  saying,
  start,
  tempt,
} from '../steps.js';

const ENDINGS = ['cancel', 'release'];
const POLL_MS = 10;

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
  {
    rule: 'END-2',
    async run(host) {
      for (const ending of ENDINGS) {
        const key = host.newId();
        const call = await start(host, 'wait', { key });
        await host.until({ what: 'the progress of wait' }, () => call.progressed);
        host.send(call.frame(ending));
        const deadline = Date.now() + host.timeoutMs;
        while ((await readCounter(host, key)) !== 1) {
          if (Date.now() > deadline)
            throw new Breach(`wait had not stopped ${host.timeoutMs} ms after ${ending}`);
          await sleep(POLL_MS);
        }
      }
    },
  },
  {
    rule: 'END-3',
    async run(host) {
      const call = await start(host, 'echo', { value: 1 });
      await resultOf(host, call);
      const late = [
        call.frame('credit', { chunks: 1 }),
        answer(call, '1', saying('late')),
        call.frame('cancel'),
        call.frame('release'),
      ];
      const invocationId = host.newId();
      for (const frame of late) host.send(frame);
      for (const frame of [call.frame('admitted'), ...late]) host.send({ ...frame, invocationId });
      await tempt(host);
    },
  },
];
