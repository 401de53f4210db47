import { createHash } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Instrumenter } from '@stryker-mutator/instrumenter';

/** Each area's folder, under `packages/`. */
const FOLDERS = {
  broker: 'broker/src',
  link: 'protocol/src/link',
  provider: 'provider/src',
  host: 'host/src',
  session: 'session/src',
} as const;
export const AREAS = ['broker', 'link', 'provider', 'host', 'session'] as const;
export type Area = (typeof AREAS)[number];

/** One small change to the source. */
export interface Mutant {
  /** Made from the file, the text of the line and the change, so edits to other lines leave it as it is. */
  readonly id: string;
  readonly area: Area;
  /** Under `packages/`. */
  readonly file: string;
  readonly line: number;
  readonly from: string;
  readonly to: string;
}

/** A source file with all its mutants in it, each behind a numbered switch. */
export interface Switched {
  readonly path: string;
  readonly text: string;
  /** By the number of the switch. */
  readonly mutants: ReadonlyMap<string, Mutant>;
}

const pathOf = (file: string) => fileURLToPath(new URL(`../../packages/${file}`, import.meta.url));
const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim();

const no = () => false;
const instrumenter = new Instrumenter({
  isTraceEnabled: no,
  isDebugEnabled: no,
  isInfoEnabled: no,
  isWarnEnabled: no,
  isErrorEnabled: no,
  isFatalEnabled: no,
  trace: no,
  debug: no,
  info: no,
  warn: no,
  error: no,
  fatal: no,
});

export async function mutateFile(area: Area, file: string, content: string): Promise<Switched> {
  const path = pathOf(file);
  const { files, mutants } = await instrumenter.instrument([{ name: path, content, mutate: true }], {
    plugins: null,
    excludedMutations: [],
    ignorers: [],
    noHeader: true,
  });
  const lines = content.split('\n');
  const offset = ({ line, column }: { line: number; column: number }) =>
    lines.slice(0, line).reduce((sum, { length }) => sum + length + 1, column);
  const twins = new Map<string, number>();
  const entries = mutants.map(({ id: number, location: { start, end }, replacement }): [string, Mutant] => {
    const from = oneLine(content.slice(offset(start), offset(end)));
    const to = oneLine(replacement);
    const key = JSON.stringify([file, lines[start.line]?.trim(), from, to]);
    const twin = twins.get(key) ?? 0;
    twins.set(key, twin + 1);
    const id = createHash('sha256').update(`${key}${twin}`).digest('hex').slice(0, 10);
    return [number, { id, area, file, line: start.line + 1, from, to }];
  });
  return { path, text: files[0]?.content ?? content, mutants: new Map(entries) };
}

/** Every source file of these areas, with every mutant that Stryker makes of it. */
export async function mutateAreas(areas: readonly Area[]): Promise<Switched[]> {
  const switched: Switched[] = [];
  for (const area of areas) {
    const names = readdirSync(pathOf(FOLDERS[area]), { recursive: true, encoding: 'utf8' });
    for (const name of names.filter((one) => one.endsWith('.ts')).sort()) {
      const file = `${FOLDERS[area]}/${name.replaceAll('\\', '/')}`;
      switched.push(await mutateFile(area, file, readFileSync(pathOf(file), 'utf8')));
    }
  }
  return switched;
}
