import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { createHost, type Host, type Limits } from 'capbroker';
import { type FaultCounts, injectFaults } from './faults.js';
import { inMiB, type Memory, MiB } from './memory.js';
import { ProviderProcess } from './provider-process.js';
import { TcpProxy } from './proxy.js';
import { seeded } from './random.js';
import type { Run } from './scenario.js';

/** Far shorter than the defaults, so that a half-open socket costs a moment and not 15 seconds. */
export const QUICK_LIMITS = { heartbeatMs: 40, handshakeMs: 300 };
/** Over the 80,000 measured calls of a full run, a leak of 27 bytes a call passes this. */
const MOST_HEAP_GROWTH = 2 * MiB;

/** A host in this process, a provider in another, and a faulty proxy between them. */
export interface Stage {
  readonly host: Host;
  readonly ledger: string;
  readonly faults: FaultCounts;
  readonly provider: ProviderProcess;
  /** Kills the provider and starts another. */
  restartProvider(instance: string): Promise<void>;
  /** Checks that the host holds nothing, then closes everything. */
  finish(): Promise<void>;
}

export async function setStage(run: Run, limits: Partial<Limits>, faultBytes: number): Promise<Stage> {
  const host = createHost({
    limits: { ...QUICK_LIMITS, ...limits },
    // A timeout would pass off a hung call as a settled one.
    timeoutMs: Infinity,
    onInteraction: async (form) => {
      await sleep(1);
      return { action: 'accept', values: { code: `c${form.message}` } };
    },
  });
  const { url: target, token } = await host.listen({ port: 0 });
  const proxy = new TcpProxy(target);
  const faults = injectFaults(proxy, seeded(run.random(2 ** 32)), faultBytes);
  const settings = { url: await proxy.listen(), token, ledger: join(run.scratch, 'ledger') };
  let provider = new ProviderProcess({ ...settings, instance: 'first' });
  // The host has the tools sooner, but a link that drops before the provider has heard so is not resumed.
  await provider.connected;
  return {
    host,
    faults,
    ledger: settings.ledger,
    get provider() {
      return provider;
    },
    async restartProvider(instance) {
      await provider.kill();
      provider = new ProviderProcess({ ...settings, instance });
    },
    async finish() {
      run.figure('cuts, stalls, half-opens', `${faults.cuts}, ${faults.stalls}, ${faults.halfOpens}`);
      const checkStats = async (rule: string, amounts: () => number[]) => {
        const empty = () => amounts().every((amount) => amount === 0);
        for (let polls = 0; polls < 500 && !empty(); polls++) await sleep(10);
        run.check(rule, empty(), JSON.stringify(host.stats()));
      };
      // Before the close, which would sweep away whatever had leaked.
      await checkStats('no call, form or byte is held once idle', () => {
        const { invocations, interactions, bufferedBytes } = host.stats();
        return [invocations, interactions, bufferedBytes];
      });
      await provider.kill();
      await host.close();
      await checkStats('stats are all zero afterwards', () => Object.values(host.stats()));
      await proxy.close();
    },
  };
}

export function checkHeap(run: Run, who: string, warm: Memory, last: Memory): void {
  const rule = `the ${who}'s heap grows by under ${inMiB(MOST_HEAP_GROWTH)}`;
  run.check(rule, last.heap - warm.heap < MOST_HEAP_GROWTH, `${inMiB(warm.heap)} to ${inMiB(last.heap)}`);
}
