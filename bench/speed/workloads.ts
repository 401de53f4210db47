import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { heapAfterCollecting, percentile } from './measure.js';
import { BLOB_BYTES, type Caller, makeBlob, ROWS, type Surroundings, summary, VALUES } from './system.js';

/** What a workload may use. It may replace the person, and puts them back. */
interface Bench {
  readonly caller: Caller;
  readonly person: Pick<Surroundings, 'answer'>;
  readonly ms: number;
}

interface Workload {
  readonly title: string;
  readonly unit: string;
  readonly lowerIsBetter?: boolean;
  /** Whether it is run only on the systems that a pairing names. */
  readonly onlyInPairs?: boolean;
  run(bench: Bench): Promise<number>;
}

const PADDING = 'x'.repeat(90);
const PARKED = 2_000;
const PROBE_EVERY_MS = 2;
let count = 1e9;
let blob: Buffer | undefined;

function wrong(what: string): never {
  throw new Error(`A wrong ${what} came back.`);
}

async function echo(caller: Caller, guarded = false): Promise<void> {
  const text = PADDING + count++;
  if ((await (guarded && caller.guardedEcho ? caller.guardedEcho(text) : caller.echo(text))) !== text)
    wrong('echo');
}

async function form(caller: Caller): Promise<void> {
  if ((await caller.form()) !== summary(VALUES)) wrong('answer');
}

async function fetchBlob(caller: Caller): Promise<void> {
  const bytes = await caller.blob();
  blob ??= makeBlob();
  if (!(bytes instanceof Uint8Array && blob.equals(bytes))) wrong('blob');
}

async function perSecond(ms: number, inFlight: number, call: () => Promise<void>): Promise<number> {
  const started = performance.now();
  let done = 0;
  const loop = async () => {
    for (; performance.now() - started < ms; done++) await call();
  };
  await Promise.all(Array.from({ length: inFlight }, loop));
  return (1000 * done) / (performance.now() - started);
}

/** Echoes go out on a schedule and are timed from when they were due, so a stall cannot hide by holding them back. */
async function echoUnderLoad({ caller, ms }: Bench): Promise<number> {
  const latencies: Promise<number>[] = [];
  const end = performance.now() + 2 * ms;
  const load = perSecond(2 * ms, 1, () => fetchBlob(caller));
  const probe = (due: number) => echo(caller).then(() => performance.now() - due);
  for (let due = performance.now(); due < end; await sleep(1)) {
    const now = Math.min(end, performance.now());
    for (; due <= now; due += PROBE_EVERY_MS) latencies.push(probe(due));
  }
  await load;
  return percentile(await Promise.all(latencies), 0.99);
}

async function heapPerParkedCall({ caller, person }: Bench, watchesSignal: boolean): Promise<number> {
  const { answer } = person;
  const parked: (() => void)[] = [];
  const calls: Promise<void>[] = [];
  let onParked = () => {};
  person.answer = (context) =>
    new Promise((resolve) => {
      const close = () => resolve(VALUES);
      if (watchesSignal) context?.signal.addEventListener('abort', close);
      parked.push(close);
      if (parked.length === calls.length) onParked();
    });
  const before = await heapAfterCollecting();
  while (calls.length < PARKED) {
    await new Promise<void>((resolve) => {
      onParked = resolve;
      for (let more = 0; more < 100; more++) calls.push(form(caller));
    });
  }
  const after = await heapAfterCollecting();
  person.answer = answer;
  while (parked.length > 0) {
    for (const close of parked.splice(0, 100)) close();
    await Promise.all(calls.splice(0, 100));
  }
  return (after - before) / PARKED;
}

const tableSchema = z.object({ rows: z.array(z.object({ id: z.int() })).length(ROWS) });

/** The longest that the caller's event loop goes without a turn while one table arrives. */
async function longestStall({ caller }: Bench): Promise<number> {
  let [last, longest] = [performance.now(), 0];
  const ticking = setInterval(() => {
    longest = Math.max(longest, performance.now() - last);
    last = performance.now();
  }, 1);
  const table = await caller.table?.();
  await sleep(5);
  clearInterval(ticking);
  if (!tableSchema.parse(table).rows.every(({ id }, at) => id === at)) wrong('table');
  return longest;
}

/** The caller's processor time, on all its threads, for each two-step echo. */
const cpuPerCall = (title: string, inFlight: number): Workload => ({
  title,
  unit: 'µs',
  lowerIsBetter: true,
  onlyInPairs: true,
  async run({ caller, ms }) {
    const [before, cpu] = [count, process.cpuUsage()];
    await perSecond(ms, inFlight, () => echo(caller, true));
    const { user, system } = process.cpuUsage(cpu);
    return (user + system) / (count - before);
  },
});

const rate = (title: string, inFlight: number, call: (caller: Caller) => Promise<void>): Workload => ({
  title,
  unit: '/s',
  run: ({ caller, ms }) => perSecond(ms, inFlight, () => call(caller)),
});

export const workloads: Readonly<Record<string, Workload>> = {
  echo: rate('echo, one at a time, readOnly', 1, echo),
  guarded: rate('echo, one at a time, two-step', 1, (caller) => echo(caller, true)),
  echo64: rate('echo, 64 in flight, readOnly', 64, echo),
  guarded64: rate('echo, 64 in flight, two-step', 64, (caller) => echo(caller, true)),
  form64: rate('3-field form, 64 in flight', 64, form),
  blob: {
    title: '16 MiB result',
    unit: 'MiB/s',
    run: async ({ caller, ms }) => ((await perSecond(ms, 1, () => fetchBlob(caller))) * BLOB_BYTES) / 2 ** 20,
  },
  latency: {
    title: 'p99 of an echo during 16 MiB results',
    unit: 'ms',
    lowerIsBetter: true,
    run: echoUnderLoad,
  },
  stall: {
    title: 'the longest stall for 16 MiB of JSON',
    unit: 'ms',
    lowerIsBetter: true,
    onlyInPairs: true,
    run: longestStall,
  },
  cpu: cpuPerCall('CPU for a call, one at a time', 1),
  cpu64: cpuPerCall('CPU for a call, 64 in flight', 64),
  parked: {
    title: 'heap per call parked on a form',
    unit: 'B',
    lowerIsBetter: true,
    run: (bench) => heapPerParkedCall(bench, false),
  },
  watched: {
    title: 'the same, with its signal watched',
    unit: 'B',
    lowerIsBetter: true,
    run: (bench) => heapPerParkedCall(bench, true),
  },
};
