import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

/** One bug to plant: in `file`, the text `from` becomes `to`. */
export interface Fault {
  readonly name: string;
  /** Under `packages/`. */
  readonly file: string;
  readonly from: string;
  readonly to: string;
}

export function faultsIn(file: string, patches: Record<string, [from: string, to: string]>): Fault[] {
  return Object.entries(patches).map(([name, [from, to]]) => ({ name, file, from, to }));
}

export const pathOf = ({ file }: Fault) => fileURLToPath(new URL(`../../packages/${file}`, import.meta.url));

/** The file's text with the fault in it. Throws unless `from` is there exactly once. */
export function patchedSource(fault: Fault): string {
  const pieces = readFileSync(pathOf(fault), 'utf8').split(fault.from);
  if (pieces.length === 2) return pieces.join(fault.to);
  throw new Error(
    `${fault.name}: ${fault.file} has ${JSON.stringify(fault.from)} ${pieces.length - 1} times, not once`,
  );
}
