// What large results cost a host that keeps them in a session: its longest stall, its peak memory, and its file.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { SessionClient } from 'capbroker/client';
import type { ServeOptions } from 'capbroker/session';
import * as z from 'zod';

const MiB = 1024 * 1024;
const RUNS = 3;
const address = z.object({ url: z.string(), token: z.string() });
const measured = z.object({ stallMs: z.number(), peakMiB: z.number() });

async function withServer<Result>(
  options: Omit<ServeOptions, 'host'>,
  work: (client: SessionClient) => Promise<Result>,
): Promise<z.output<typeof measured> & Result> {
  const child = fork(fileURLToPath(new URL('server.js', import.meta.url)), [JSON.stringify(options)]);
  const next = async () => (await once(child, 'message'))[0];
  const client = await SessionClient.createOrAttach(address.parse(await next()));
  const measure = async () => child.send('measure') && measured.parse(await next());
  await measure();
  const result = await work(client);
  const figures = await measure();
  child.disconnect();
  await once(child, 'exit');
  return { ...measured.parse(figures), ...result };
}

/** Makes a call, and reads its result from the events. */
async function call(client: SessionClient, tool: string, bytes: number): Promise<string> {
  const { callId } = await client.call(tool, { bytes });
  for await (const event of client.events()) {
    if (event.type !== 'call_ended' || event.callId !== callId) continue;
    const [block] = event.result?.content ?? [];
    const length = block?.type === 'text' ? block.text.length : block?.type === 'blob' && block.data.length;
    const rows = event.result?.structuredContent;
    if (length === bytes || (Array.isArray(rows) && rows.length === bytes / 128)) return callId;
    break;
  }
  throw new Error(`${tool} did not return ${bytes} bytes.`);
}

async function oneLargeResult(tool: string, bytes: number) {
  const folder = mkdtempSync(join(tmpdir(), 'capbroker-bench-'));
  return withServer({ store: join(folder, 'sessions.db') }, async (client) => {
    await client.getCall(await call(client, tool, bytes));
    // While it is open, so that the write-ahead log counts too.
    const sizes = readdirSync(folder).map((name) => statSync(join(folder, name)).size);
    return { file: sizes.reduce((sum, size) => sum + size, 0) / bytes };
  }).finally(() => rmSync(folder, { recursive: true }));
}

function manyResults(retain: ServeOptions['retain']) {
  return withServer({ retain }, async (client) => {
    for (let done = 0; done < 300; done++) {
      const { callId } = await client.call('blob', { bytes: MiB });
      if (!(await client.getCall(callId, { wait: true })).result) throw new Error('A result is missing.');
    }
    return {};
  });
}

console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
for (const tool of ['blob', 'text', 'rows']) {
  const runs = [];
  while (runs.length < RUNS) runs.push(await oneLargeResult(tool, 64 * MiB));
  const range = (figures: number[], digits = 0) =>
    `${Math.min(...figures).toFixed(digits)} to ${Math.max(...figures).toFixed(digits)}`;
  console.log(
    `64 MiB of ${tool}, stored and read twice, ${RUNS} runs: worst stall ${range(runs.map(({ stallMs }) => stallMs))} ms, ` +
      `peak ${range(runs.map(({ peakMiB }) => peakMiB))} MiB, files ${range(
        runs.map(({ file }) => file),
        2,
      )} times the result`,
  );
}
for (const retain of [undefined, { bytes: 32 * MiB }]) {
  const { peakMiB } = await manyResults(retain);
  console.log(
    `300 results of 1 MiB in memory, ${retain ? 'retaining 32 MiB' : 'all kept'}: peak ${peakMiB.toFixed(0)} MiB`,
  );
}
