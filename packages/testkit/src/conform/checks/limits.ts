import type { CallRecord } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import { tightLimits } from '../raw-link.js';
import { Breach } from '../rules.js';
import { show } from '../show.js';
import {
  accepted,
  answer,
  type Check,
  echo,
  expectReturn,
  formOf,
  outcomeOf,
  saying,
  start,
} from '../steps.js';
import { expectPattern } from './results.js';

const { maxMessageBytes, maxDepth } = tightLimits;

/** Each is too large for a message: however it is counted, or only in bytes, or only once JSON has escaped it. */
export const TOO_LARGE = [
  { text: 'x', times: 20_000 },
  { text: '漢', times: 3_000 },
  { text: 'a🙂', times: 1_900 },
  { text: '🙂', times: 2_100 },
  { text: '\u0001"', times: 1_500 },
];

/** Sees a call to its end, whichever that is. Each message on the way is measured as it comes. */
export async function seeOut(host: DifficultHost, call: CallRecord) {
  await host.until({ what: `a reply to ${call.tool}` }, () => call.accepted || call.outcome);
  if (!call.outcome) host.send(call.frame('admitted'));
  await host.until({ what: `${call.tool} to end` }, () => call.outcome ?? call.openForm);
  if (call.openForm && !call.outcome) host.send(answer(call, call.openForm, { action: 'decline' }));
  return outcomeOf(host, call);
}

/** A provider that has no chunks, and so no `bytes` tool, can only fail. */
async function expectLarge(host: DifficultHost, call: CallRecord, expected: unknown): Promise<void> {
  if ((await outcomeOf(host, call)).type !== 'failed' || host.offerOf.has('bytes'))
    await expectReturn(host, call, expected);
}

/** Makes a call whose message is as large as the limit allows, with `fields` of the text that fills it. */
function brimming(host: DifficultHost, tool: string, unit: string, fields: (text: string) => object) {
  const [call, frame] = host.prepare(tool, undefined);
  const filled = (text: string) => ({ ...frame, ...fields(text) });
  const room = (text: string) => maxMessageBytes - host.link.sizeOf(filled(text));
  const sample = unit.repeat(300);
  const most = sample + unit.repeat(room(sample) / (room(sample) - room(sample + unit)));
  host.send(filled(most + 'x'.repeat(room(most))));
  return call;
}

/** Closes in on the size at which results turn to chunks, so that the largest whole one is seen. */
async function seekEdge(isChunked: (size: number) => Promise<boolean>): Promise<void> {
  // Below this a whole result is far within the limit, even as base64.
  let whole = maxMessageBytes / 2;
  if (await isChunked(whole)) return;
  for (let chunked = maxMessageBytes; chunked - whole > 1; ) {
    const size = Math.floor((whole + chunked) / 2);
    if (await isChunked(size)) chunked = size;
    else whole = size;
  }
}

async function repeated(host: DifficultHost, text: string, times: number): Promise<CallRecord> {
  const call = await start(host, 'repeat_text', { text, times, into: 'result' });
  await expectLarge(host, call, { value: text.repeat(times) });
  return call;
}

const nested = (depth: number): unknown => (depth === 0 ? 'deep' : [nested(depth - 1)]);

export const limitChecks: Check[] = [
  {
    // The answers add up to a result that has too many bytes for a message, and not too many characters.
    rule: 'CHUNK-1',
    relies: ['FORM-3', 'FORM-4'],
    exercises: ['CHUNK-3', 'LIM-1'],
    async run(host) {
      const answers = ['漢', '🙂', 'é'].map((unit) => saying(unit.repeat(1_000)));
      const call = await start(host, 'ask', { forms: answers.length });
      for (const [at, given] of answers.entries())
        host.send(answer(call, await formOf(host, call, at + 1), given));
      await expectLarge(host, call, { answers });
      host.need('bytes');
    },
  },
  {
    rule: 'CHUNK-1',
    exercises: ['CHUNK-3', 'LIM-1'],
    async run(host) {
      for (const { text, times } of TOO_LARGE) await repeated(host, text, times);
      await seekEdge(async (size) => {
        const { transfer, outcome } = await repeated(host, 'x', size);
        return transfer !== undefined || outcome?.type === 'failed';
      });
      host.need('bytes');
    },
  },
  {
    rule: 'LIM-1',
    relies: ['CHUNK-1'],
    run: (host) =>
      seekEdge(async (length) => {
        const call = await start(host, 'bytes', { length });
        await expectPattern(host, call, length);
        return call.transfer !== undefined;
      }),
  },
  {
    rule: 'LIM-1',
    async run(host) {
      for (const large of TOO_LARGE) {
        for (const into of ['failure', 'progress', 'form']) {
          const outcome = await seeOut(host, host.call('repeat_text', { ...large, into }));
          if (outcome.type === 'rejected' || (into === 'failure' && outcome.type !== 'failed'))
            throw new Breach(`repeat_text into a ${into} ended with ${show(outcome)}`);
        }
      }
    },
  },
  {
    // A reply that quotes a call which just fits may not fit itself.
    rule: 'LIM-1',
    async run(host) {
      for (const unit of ['x', '漢', '"']) {
        await seeOut(
          host,
          brimming(host, 'echo', unit, (value) => ({ args: { value } })),
        );
        await seeOut(
          host,
          brimming(host, 'fail', unit, (message) => ({ args: { message } })),
        );
        await seeOut(
          host,
          brimming(host, 'count', unit, (add) => ({ args: { key: 'k', add } })),
        );
        await seeOut(
          host,
          brimming(host, 'echo', unit, (tool) => ({ tool })),
        );
      }
    },
  },
  {
    // These are ready together, and do not fit in one list.
    rule: 'LIM-1',
    relies: ['MSG-1'],
    async run(host) {
      const value = '漢'.repeat(200);
      const calls = Array.from({ length: 20 }, () => host.call('echo', { value }));
      for (const call of calls) await accepted(host, call);
      host.send(...calls.map((call) => call.frame('admitted')));
      for (const call of calls) await expectReturn(host, call, { value });
    },
  },
  {
    // A value lies two levels down in its call, and three in its result. So the second fits only on the way in.
    rule: 'LIM-1',
    async run(host) {
      await echo(host, nested(maxDepth - 3));
      await seeOut(host, host.call('echo', { value: nested(maxDepth - 2) }));
    },
  },
];
