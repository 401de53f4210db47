import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import * as z from 'zod';
import { bundle } from './bundle.js';
import type { Fault } from './fault.js';

/** The invariant that each found broken, if any, and how many runs the fuzzer made. */
const findingsSchema = z.object({
  explorer: z.string().optional(),
  fuzzer: z.string().optional(),
  runs: z.int(),
});
export type Findings = z.output<typeof findingsSchema>;

export interface Effort {
  readonly seed: number;
  readonly runs: number;
}

const BASE_LIMIT_MS = 60_000;
const LIMIT_PER_RUN_MS = 20;

/** Probes the code with this fault, or with none. A failed build, a crash or a hang throws: none is a catch. */
export async function trial({ seed, runs }: Effort, fault?: Fault): Promise<Findings> {
  const mode = !fault || fault.file.startsWith('broker/') ? 'explore' : 'fuzz-only';
  const child = spawnSync(process.execPath, ['--input-type=module', '-', String(seed), String(runs), mode], {
    input: await bundle(fault),
    // The bundle finds its dependencies from here.
    cwd: fileURLToPath(new URL('../..', import.meta.url)),
    encoding: 'utf8',
    timeout: BASE_LIMIT_MS + runs * LIMIT_PER_RUN_MS,
    killSignal: 'SIGKILL',
  });
  if (child.status === 0) return findingsSchema.parse(JSON.parse(child.stdout));
  throw new Error(`the probe gave no verdict: ${child.error?.message ?? child.stderr}`);
}
