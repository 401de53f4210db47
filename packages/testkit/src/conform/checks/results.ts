import { bytesOf } from '#protocol';
import type { CallRecord } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import { Breach } from '../rules.js';
import { show } from '../show.js';
import { type Check, during, openStream, outcomeOf, resultOf, start, tempt } from '../steps.js';

export async function expectPattern(host: DifficultHost, call: CallRecord, length: number): Promise<void> {
  const { content } = await resultOf(host, call);
  const data = content.length === 1 && content[0]?.type === 'blob' ? bytesOf(content[0].data) : undefined;
  if (data?.length !== length) {
    throw new Breach(`${call.tool}: expected a blob of ${length} bytes, got ${show(content)}`, 'CHUNK-1');
  }
  const wrong = data.findIndex((byte, at) => byte !== at % 251);
  if (wrong >= 0) throw new Breach(`${call.tool}: byte ${wrong} is not ${wrong % 251}`, 'CHUNK-1');
}

/** Far more than the few chunks that a check gives credit for can hold. */
const LONG_STREAM = 200_000;

const spent = (host: DifficultHost, call: CallRecord, what: string) =>
  host.until({ what }, () => call.credit === 0 || call.outcome);

/** Starts a stream and gives it credit, a chunk at a time, for its bytes and no more. */
async function drip(
  host: DifficultHost,
  tool: string,
  length: number,
  between?: () => Promise<void>,
): Promise<CallRecord> {
  const call = await openStream(host, tool, { length });
  while (!call.outcome && (call.transfer?.byteLength ?? 0) < length) {
    if ((call.transfer?.chunkCount ?? 0) < 2) await between?.();
    host.send(call.frame('credit', { chunks: 1 }));
    await spent(host, call, 'a chunk, after credit for one');
  }
  return call;
}

export const resultChecks: Check[] = [
  {
    rule: 'CHUNK-1',
    exercises: ['CHUNK-2', 'CHUNK-3', 'LIM-1'],
    async run(host) {
      // 7,000 bytes fit in a message, and their base64 does not.
      const calls = new Map<number, CallRecord>();
      for (const length of [0, 7_000, 50_000, 50_001])
        calls.set(length, await start(host, 'bytes', { length }));
      for (const [length, call] of calls) await expectPattern(host, call, length);
    },
  },
  {
    rule: 'STREAM-1',
    exercises: ['CHUNK-2', 'CHUNK-3', 'LIM-1'],
    async run(host) {
      const call = await drip(host, 'stream', 20_000, () => tempt(host));
      // So that a provider which breaks only STREAM-2 does not fail here as well.
      host.send(call.frame('credit', { chunks: 1 }));
      await expectPattern(host, call, 20_000);
    },
  },
  {
    rule: 'STREAM-1',
    relies: ['MSG-1'],
    async run(host) {
      const open = (length: number) => openStream(host, 'stream', { length });
      const [first, second, short] = [await open(LONG_STREAM), await open(LONG_STREAM), await open(1)];
      const grant = async (call: CallRecord, ...credits: number[]) => {
        host.send(...credits.map((chunks) => call.frame('credit', { chunks })));
        await during(
          'three streams open',
          spent(host, call, `a chunk for each credit of ${credits.join(' + ')}`),
        );
      };
      await grant(second, 1);
      await grant(first, 3);
      await grant(second, 2, 1, 1);
      await grant(first, 0);
      // What this one does not spend is not for those beside it, nor for one that starts later.
      host.send(short.frame('credit', { chunks: 20 }));
      await expectPattern(host, short, 1);
      await open(LONG_STREAM);
      await tempt(host);
    },
  },
  {
    rule: 'CHUNK-1',
    relies: ['MSG-1', 'STREAM-1'],
    exercises: ['CHUNK-2', 'CHUNK-3'],
    async run(host) {
      // Long enough to cross the pieces in which a tool gives its bytes, and side by side.
      const calls = new Map<number, CallRecord>();
      for (const length of [70_000, 4_096]) calls.set(length, await openStream(host, 'stream', { length }));
      host.send(...[...calls].map(([length, call]) => call.frame('credit', { chunks: length + 1 })));
      for (const [length, call] of calls) await expectPattern(host, call, length);
    },
  },
  {
    rule: 'STREAM-2',
    async run(host) {
      for (const length of [0, 2_048, 3_000])
        await expectPattern(host, await drip(host, 'stream', length), length);
    },
  },
  {
    rule: 'STREAM-2',
    async run(host) {
      const outcome = await outcomeOf(host, await drip(host, 'stream_and_fail', 3_000));
      if (outcome.type !== 'failed')
        throw new Breach(`a stream that broke ended with ${show(outcome)}`, 'CALL-7');
    },
  },
];
