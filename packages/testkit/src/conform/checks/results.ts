import { bytesOf } from '#protocol';
import type { CallRecord } from '../call-record.js';
import type { DifficultHost } from '../difficult-host.js';
import { Breach } from '../rules.js';
import { show } from '../show.js';
import { type Check, resultOf, start, tempt } from '../steps.js';

async function expectPattern(host: DifficultHost, call: CallRecord, length: number): Promise<void> {
  const { content } = await resultOf(host, call);
  const data = content.length === 1 && content[0]?.type === 'blob' ? bytesOf(content[0].data) : undefined;
  if (data?.length !== length) {
    throw new Breach(`${call.tool}: expected a blob of ${length} bytes, got ${show(content)}`, 'CHUNK-1');
  }
  const wrong = data.findIndex((byte, at) => byte !== at % 251);
  if (wrong >= 0) throw new Breach(`${call.tool}: byte ${wrong} is not ${wrong % 251}`, 'CHUNK-1');
}

/** Starts a stream and gives it credit, a chunk at a time, for its bytes and no more. */
async function drip(host: DifficultHost, length: number, between?: () => Promise<void>): Promise<CallRecord> {
  const call = await start(host, 'stream', { length });
  await host.until({ what: 'result_start' }, () => call.transfer ?? call.outcome);
  if (!call.isStream) throw new Breach(`stream did not start a stream: ${show(call.outcome ?? 'chunks')}`);
  while (!call.outcome && (call.transfer?.byteLength ?? 0) < length) {
    if ((call.transfer?.chunkCount ?? 0) < 2) await between?.();
    host.send(call.frame('credit', { chunks: 1 }));
    await host.until({ what: 'a chunk, after credit for one' }, () => call.credit === 0 || call.outcome);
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
      const call = await drip(host, 20_000, () => tempt(host));
      // So that a provider which breaks only STREAM-2 does not fail here as well.
      host.send(call.frame('credit', { chunks: 1 }));
      await expectPattern(host, call, 20_000);
    },
  },
  {
    rule: 'STREAM-2',
    async run(host) {
      for (const length of [0, 3_000]) await expectPattern(host, await drip(host, length), length);
    },
  },
];
