import { type ChildProcess, fork, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { createHost, type Host } from 'capbroker';
import { figure, heapAfterCollecting, markdownTable, median } from './measure.js';

const IN_FLIGHT = 64;
const RELEASED_CALLS = 1_000;
/** Parked calls are spread over this many providers, since one connection takes 16,384 at most. */
const PARKING_PROVIDERS = 10;

async function startProviders(
  host: Pick<Host, 'listen'>,
  prefix: string,
  count: number,
): Promise<ChildProcess> {
  const { url, token } = await host.listen();
  const child = fork(new URL('many-providers.js', import.meta.url), [url, token, prefix, String(count)]);
  await once(child, 'message');
  return child;
}

/** The host's own processor time for each echo, in microseconds, with calls going round all the providers. */
async function costPerCall(host: Host, providers: number, rounds: number, ms: number): Promise<number> {
  const samples: number[] = [];
  let made = 0;
  for (let round = 0; round <= rounds; round++) {
    const [started, before, cpu] = [performance.now(), made, process.cpuUsage()];
    const loop = async () => {
      while (performance.now() - started < ms) {
        const { structuredContent } = await host.call(`p${made++ % providers}/echo`, { value: round });
        if (structuredContent !== round) throw new Error('A wrong echo came back.');
      }
    };
    await Promise.all(Array.from({ length: IN_FLIGHT }, loop));
    const { user, system } = process.cpuUsage(cpu);
    if (round > 0) samples.push((user + system) / (made - before));
  }
  return median(samples);
}

async function withParkedCalls(rounds: number, ms: number): Promise<string> {
  let open = 0;
  let onOpen = () => {};
  const host = createHost({
    onInteraction: (_form, { signal }) =>
      new Promise((resolve) => {
        signal.addEventListener('abort', () => resolve({ action: 'cancel' }));
        open++;
        onOpen();
      }),
  });
  const park = (count: number, toolFor: (at: number) => string) =>
    new Promise<void>((resolve) => {
      const goal = open + count;
      onOpen = () => open === goal && resolve();
      for (let at = 0; at < count; at++) host.call(toolFor(at)).catch(() => {});
    });
  const child = await startProviders(host, 'p', PARKING_PROVIDERS);
  const rows: string[][] = [];
  for (const parked of [1_000, 10_000, 100_000]) {
    // Only what is added counts, since the host remembers the released calls of the row before in case they reconcile.
    const [heapBefore, added] = [await heapAfterCollecting(), parked - host.stats().interactions];
    while (host.stats().interactions < parked) await park(1_000, (at) => `p${at % PARKING_PROVIDERS}/ask`);
    const heap = ((await heapAfterCollecting()) - heapBefore) / added;
    const cost = await costPerCall(host, 1, rounds, ms);
    const releases: number[] = [];
    for (let round = 0; round < rounds; round++) {
      const listening = await host.listen();
      const leaver = await startProviders({ listen: async () => listening }, 'leaver', 1);
      await park(RELEASED_CALLS, () => 'leaver0/ask');
      const started = performance.now();
      const released = new Promise((resolve) => host.on('provider_disconnected', resolve));
      void listening.close();
      await released;
      releases.push(performance.now() - started);
      leaver.kill();
    }
    rows.push([figure(parked), figure(cost), figure(heap), figure(median(releases))]);
  }
  child.kill();
  await host.close();
  return markdownTable(
    [
      'parked calls',
      'host CPU per echo (µs)',
      'heap per parked call (B)',
      'releasing a connection with 1,000 more (ms)',
    ],
    rows,
  );
}

async function withManyProviders(rounds: number, ms: number): Promise<string> {
  const rows: string[][] = [];
  for (const providers of [10, 100, 1_000]) {
    const host = createHost();
    const child = await startProviders(host, 'p', providers);
    rows.push([
      figure(providers),
      figure(await costPerCall(host, 10, rounds, ms)),
      figure(await costPerCall(host, providers, rounds, ms)),
    ]);
    await host.close();
    child.kill();
  }
  return markdownTable(
    ['providers connected', 'host CPU per echo to 10 of them (µs)', 'to all in turn (µs)'],
    rows,
  );
}

function importTime(rounds: number): string {
  const time = (code: string) => {
    const started = performance.now();
    const { status } = spawnSync(process.execPath, ['--input-type=module', '-e', code], {
      cwd: fileURLToPath(new URL('.', import.meta.url)),
    });
    if (status !== 0) throw new Error(`${code} failed.`);
    return performance.now() - started;
  };
  const extra = Array.from({ length: 3 * rounds }, () => time("import 'capbroker'") - time(''));
  return `\`import 'capbroker'\` adds ${figure(median(extra))} ms to a bare Node.\n`;
}

export async function scaleTables(rounds: number, ms: number): Promise<string> {
  return [importTime(rounds), await withManyProviders(rounds, ms), await withParkedCalls(rounds, ms)].join(
    '\n',
  );
}
