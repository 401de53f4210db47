import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { inMiB, MiB, measureMemory } from '../memory.js';
import { SIDES } from '../proxy.js';
import type { Scenario } from '../scenario.js';
import { checkHeap, setStage } from '../stage.js';
import { BLOCK_BYTES, blockAt } from '../workload.js';

const MOST_RESIDENT = 200 * MiB;

/** A producer that could flood both processes is held to the pace of its consumer, across cuts. */
export const stream: Scenario = {
  name: 'stream',
  async run(run) {
    const blocks = Math.ceil((1024 * MiB * run.size) / BLOCK_BYTES);
    const stage = await setStage(run, {}, 16 * MiB);
    // Compiled code counts as heap, so the first reading comes after the same path has run.
    await stage.host.call('download', { blocks: Math.ceil(blocks / 8) }, { onChunk: () => {} });
    const warm = { host: measureMemory(), provider: await stage.provider.memory() };
    const got = createHash('sha1');
    let bytes = 0;
    let chunks = 0;
    const onChunk = async (chunk: Uint8Array) => {
      got.update(chunk);
      bytes += chunk.length;
      // The long pause gives an unchecked producer the time to run far ahead.
      if (++chunks === 1) await sleep(2_000 * run.size);
      else if (chunks % 2 === 0) await sleep(1);
    };
    await stage.host.call('download', { blocks }, { onChunk });
    const last = { host: measureMemory(), provider: await stage.provider.memory() };
    for (const who of SIDES) {
      const { peakRss } = last[who];
      run.check(
        `the ${who} stays under ${inMiB(MOST_RESIDENT)} resident`,
        peakRss < MOST_RESIDENT,
        inMiB(peakRss),
      );
      checkHeap(run, who, warm[who], last[who]);
    }
    await stage.finish();
    const sent = createHash('sha1');
    for (let index = 0; index < blocks; index++) sent.update(blockAt(index));
    run.check('every byte came once and in order', got.digest('hex') === sent.digest('hex'), inMiB(bytes));
  },
};
