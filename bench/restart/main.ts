// How soon a durable host is of use again, after a SIGKILL with many calls parked.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connectProvider, defineTool } from 'capbroker';
import { ServerClient, SessionClient } from 'capbroker/client';
import * as z from 'zod';
import { buildHost } from './build-host.js';
import { HostProcess } from './host-process.js';

const CALLS = 10_000;
const SESSIONS = 50;
const RESTARTS = 3;
const input = z.object({ id: z.int(), memo: z.string() });

let runs = 0;
let finish = () => {};
const finished = new Promise<void>((resolve) => {
  finish = resolve;
});
const tools = [
  defineTool({ name: 'guarded', input, run: () => void runs++ }),
  defineTool({
    name: 'form',
    input,
    run({ id }, ctx) {
      runs++;
      return ctx.ask({ message: `Code for ${id}?`, schema: z.object({ code: z.string() }) });
    },
  }),
  defineTool({
    name: 'running',
    input,
    run() {
      runs++;
      return finished;
    },
  }),
];

async function until(holds: () => Promise<boolean>, everyMs: number): Promise<void> {
  while (!(await holds())) await sleep(everyMs);
}

async function inboxIds(server: ServerClient): Promise<string[]> {
  const { interactions, permissions } = await server.inbox();
  return [...interactions.map((one) => one.interactionId), ...permissions.map((one) => one.requestId)];
}

async function allCalls(server: ServerClient) {
  const calls = await server.calls({ limit: 1_000 });
  for (let known = 0; known < calls.length; ) {
    known = calls.length;
    calls.push(...(await server.calls({ limit: 1_000, before: calls.at(-1)?.position })));
  }
  return calls;
}

/** Starts a call of each tool in turn, and waits until each has got as far as it can. */
async function park(server: ServerClient, clients: readonly SessionClient[], from: number, to: number) {
  let next = from;
  const start = async (client: SessionClient) => {
    for (let id = next++; id < to; id = next++)
      await client.call(tools[id % 3]?.name ?? '', { id, memo: 'x'.repeat(100) });
  };
  await Promise.all(clients.map(start));
  const [approvals, running] = [Math.ceil(to / 3), Math.floor(to / 3)];
  await until(async () => runs >= to - approvals && (await inboxIds(server)).length >= to - running, 100);
}

/** Milliseconds from the new process's start: on the clock, and of its processor time. */
async function restart(host: HostProcess, server: ServerClient) {
  const before = await inboxIds(server);
  await host.kill();
  const started = performance.now();
  const mark = async () => ({ wallMs: performance.now() - started, cpuMs: await host.cpuMs() });
  await host.start();
  const serving = await mark();

  const { interactions, permissions } = await server.inbox();
  const [form, request] = [interactions.at(-1), permissions.at(-1)];
  assert.ok(form && request);
  const [, isDecided] = await Promise.all([
    server.session(form.sessionId).answer(form.interactionId, { action: 'accept', values: { code: '1' } }),
    server.respondToPermission(request.requestId, { decision: 'allow' }),
  ]);
  const ready = await mark();

  // A link keeps order, and the approved call is sent after every `reattach`. So at its end the provider has had them all.
  const ends = await Promise.all(
    [form, request].map(({ sessionId, callId }) => server.session(sessionId).getCall(callId, { wait: true })),
  );
  const reattached = await mark();
  assert.deepEqual([isDecided, ...ends.map(({ state }) => state)], [true, 'completed', 'completed']);
  assert.deepEqual(
    [...interactions.map((one) => one.interactionId), ...permissions.map((one) => one.requestId)],
    before,
  );
  const running = (await allCalls(server)).filter(({ state }) => state === 'running');
  assert.deepEqual(
    running.filter(({ phases }) => phases.at(-1)?.phase === 'restored'),
    [],
  );
  return { serving, ready, reattached };
}

function spread(values: number[]): string {
  const sorted = values.map(Math.round).sort((a, b) => a - b);
  return `${sorted[sorted.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`;
}

buildHost();
const folder = mkdtempSync(join(tmpdir(), 'capbroker-bench-'));
const host = new HostProcess(join(folder, 'sessions.db'));
try {
  const { token } = host;
  const { providers, sessions: url } = await host.start();
  await using _provider = await connectProvider({ url: providers, token, name: 'parked', tools });
  const server = new ServerClient({ url, token });
  const clients = await Promise.all(
    Array.from({ length: SESSIONS }, () => SessionClient.createOrAttach({ url, token })),
  );
  // Each restart ends two calls, so the last has exactly `CALLS`.
  const total = CALLS + 2 * (RESTARTS - 1);
  await park(server, clients, 0, total);
  const results: Awaited<ReturnType<typeof restart>>[] = [];
  while (results.length < RESTARTS) results.push(await restart(host, server));
  assert.equal(runs, total - Math.ceil(total / 3) + RESTARTS);
  finish();

  console.log(`Node ${process.version}, ${cpus().length} x ${cpus()[0]?.model}, load ${loadavg()[0]}`);
  console.log(`${CALLS} parked calls, median and range of ${RESTARTS} restarts`);
  for (const step of ['serving', 'ready', 'reattached'] as const) {
    const of = (key: 'wallMs' | 'cpuMs') => spread(results.map((result) => result[step][key]));
    console.log(`${step.padEnd(12)}wall ${of('wallMs').padEnd(28)}host's CPU ${of('cpuMs')}`);
  }
} finally {
  await host.kill();
  rmSync(folder, { recursive: true });
}
