// 1,000 sessions with a live reader each, on `capbroker serve` with its SQLite store. Forms are raised at a
// steady rate and timed from the tool's `ask` to the reader. It reads /proc, so it needs Linux.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectProvider, defineTool } from 'capbroker';
import { SessionClient } from 'capbroker/client';
import { startCommand } from './command.js';

const SESSIONS = 1_000;
const FORMS_PER_SECOND = 200;
const [WARM_UP_SECONDS, SECONDS] = [5, 30];

const folder = mkdtempSync(join(tmpdir(), 'capbroker-bench-'));
const server = await startCommand(['serve', '--log', 'quiet', '--store', join(folder, 'sessions.db')]);
const ask = defineTool({
  name: 'ask',
  run: (_args, ctx) =>
    ctx.ask({
      message: String(performance.now()),
      fields: [{ kind: 'string', name: 'code', label: 'Code' }],
    }),
});
const provider = await connectProvider({ ...server.providers, name: 'asker', tools: [ask] });

const stop = new AbortController();
const latencies: number[] = [];
let completed = 0;
async function read(client: SessionClient, onLink: () => void): Promise<void> {
  for await (const event of client.events({ signal: stop.signal, onLink })) {
    if (event.type === 'call_ended' && event.result) completed++;
    if (event.type !== 'interaction_request') continue;
    latencies.push(performance.now() - Number(event.form.message));
    await client.answer(event.interactionId, { action: 'accept', values: { code: 'ok' } });
  }
}

const clients: SessionClient[] = [];
while (clients.length < SESSIONS) {
  const client = await SessionClient.createOrAttach(server);
  await new Promise<void>((resolve) => void read(client, resolve));
  clients.push(client);
}

const total = FORMS_PER_SECOND * (WARM_UP_SECONDS + SECONDS);
const started = performance.now();
for (let form = 0; form < total; form++) {
  const early = started + (form * 1_000) / FORMS_PER_SECOND - performance.now();
  if (early > 0) await sleep(early);
  void clients[form % SESSIONS]?.call('ask');
}
for (let waited = 0; completed < total && waited < 10_000; waited += 10) await sleep(10);
const rate = (1_000 * completed) / (performance.now() - started);

const peakKiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, 'utf8'))?.[1]);
const measured = latencies.slice(FORMS_PER_SECOND * WARM_UP_SECONDS).sort((one, other) => one - other);
const quantile = (share: number) => measured[Math.ceil(share * measured.length) - 1]?.toFixed(1);
console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}`);
console.log(`${SESSIONS} sessions; ${completed} of ${total} forms answered, ${rate.toFixed(0)} a second`);
console.log(`form to reader: p50 ${quantile(0.5)} ms, p99 ${quantile(0.99)} ms, worst ${quantile(1)} ms`);
console.log(`peak resident memory of the server: ${(peakKiB / 1024).toFixed(0)} MiB`);
process.exitCode = completed === total ? 0 : 1;

stop.abort();
await provider.close();
await server.stop();
rmSync(folder, { recursive: true });
