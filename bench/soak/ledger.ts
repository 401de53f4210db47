import { openSync, readFileSync, writeSync } from 'node:fs';

/** Gives the function that records a run. Its write is synchronous, so the record survives a SIGKILL. */
export function openLedger(path: string): (id: number) => void {
  const file = openSync(path, 'a');
  return (id) => void writeSync(file, `${id}\n`);
}

/** How many times each of the calls 0 to `calls - 1` ran. */
export function readLedger(path: string, calls: number): Uint32Array {
  const runs = new Uint32Array(calls);
  for (const line of readFileSync(path, 'utf8').split('\n')) {
    if (line) runs[Number(line)] = (runs[Number(line)] ?? 0) + 1;
  }
  return runs;
}
