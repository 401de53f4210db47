import { AREAS, type Mutant } from './mutants.js';

const FATES = ['killed', 'crashed', 'hung', 'survived', 'unreached'] as const;

export interface Result extends Mutant {
  /** Only a broken invariant is `killed`. */
  readonly fate: (typeof FATES)[number];
  readonly detail: string;
}

const clip = (text: string) => (text.length > 90 ? `${text.slice(0, 89)}…` : text);

export function describeMutant({ id, file, line, from, to }: Mutant): string {
  return `${id} ${file}:${line}  ${clip(from)}  =>  ${clip(to)}`;
}

/** Every mutant that was not killed, and then a table of the areas. */
export function summarize(results: readonly Result[]): string {
  const inOrder = results.toSorted(
    (one, other) => one.file.localeCompare(other.file) || one.line - other.line,
  );
  const lists = FATES.slice(1).flatMap((fate) => {
    const lines = inOrder.filter((result) => result.fate === fate).map(describeMutant);
    return lines.length > 0 ? [`${fate}:`, ...lines, ''] : [];
  });
  const row = ([name = '', ...cells]: readonly (string | number)[]) =>
    `${name}`.padEnd(9) + cells.map((cell) => `${cell}`.padStart(10)).join('');
  const counts = (name: string, some: readonly Result[]) =>
    some.length > 0
      ? [row([name, some.length, ...FATES.map((fate) => some.filter((one) => one.fate === fate).length)])]
      : [];
  return [
    ...lists,
    row(['area', 'mutants', ...FATES]),
    ...AREAS.flatMap((area) =>
      counts(
        area,
        results.filter((result) => result.area === area),
      ),
    ),
    ...counts('all', results),
  ].join('\n');
}
