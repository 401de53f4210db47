import { basename, resolve, sep } from 'node:path';
import { isRecord, messageOf } from '#protocol';
import { Flaw, type Path } from './document.js';

/** What the variables of a config stand for. */
export interface Variables {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly home: string;
  /** `${workspaceFolder}`, and what relative paths start from. */
  readonly workspace: string;
  /** The defaults of VS Code's `inputs`, by id. */
  readonly inputs: ReadonlyMap<string, string>;
  readonly platform: NodeJS.Platform;
  /** Gives the text of `${file:path}`, or throws the reason. */
  readonly readFile: (path: string) => string;
  /** The names in the entry's own `env`. A program such as mcp-remote fills those into its arguments by itself. */
  readonly passedOn?: ReadonlySet<string>;
}

/** Fills in the variables of the string at `path`, as some app writes them. */
export type Syntax = (text: string, variables: Variables, path: Path) => string;

export const fromHome = (path: string, home: string) => path.replace(/^~(?=$|[/\\])/, () => home);

export const pathOf = (path: string, { home, workspace }: Variables) =>
  resolve(workspace, fromHome(path, home));

export const fromEnv = (name: string, { env }: Pick<Variables, 'env'>) =>
  Object.hasOwn(env, name) ? env[name] : undefined;

export const notSet = (name: string) => `the environment variable ${name} is not set`;

/** Only what reads as a variable: the `${1}` and `${name%.*}` of a shell script in `args` are left alone. */
const REFERENCE = /\$(\$?)\{(?:([A-Za-z]+):(?![-=?+\d])([^{}]+?)|([A-Za-z_]\w*|\/))(?::-([^{}]*))?\}/g;

function builtIn(name: string, { home, workspace }: Variables): string | undefined {
  if (name === 'workspaceFolder' || name === 'workspaceRoot' || name === 'cwd') return workspace;
  if (name === 'workspaceFolderBasename') return basename(workspace);
  if (name === 'pathSeparator' || name === '/') return sep;
  return name === 'userHome' ? home : undefined;
}

/** A variable's value, or else what to do about it. */
function lookUp(kind: string | undefined, name: string, variables: Variables): [string | undefined, string] {
  if (kind === undefined) return [builtIn(name, variables) ?? fromEnv(name, variables), notSet(name)];
  if (kind === 'env') return [fromEnv(name, variables), notSet(name)];
  if (kind === 'file') {
    try {
      return [variables.readFile(pathOf(name, variables)).trim(), ''];
    } catch (error) {
      return [undefined, `${name} cannot be read: ${messageOf(error)}`];
    }
  }
  if (kind !== 'input')
    return [undefined, `only an editor knows \${${kind}:${name}}; write its value instead`];
  const standIn = `CAPBROKER_INPUT_${name.toUpperCase().replace(/\W/g, '_')}`;
  return [
    fromEnv(standIn, variables) ?? variables.inputs.get(name),
    `\${input:${name}} has no value; set the environment variable ${standIn}`,
  ];
}

/** The forms with braces, of every app that has them. A bare `$` is text. */
export const braces: Syntax = (text, variables, path) =>
  text.replace(REFERENCE, (whole: string, ...[escaped, kind, qualified, bare, fallback]) => {
    if (escaped) return whole.slice(1);
    const [found, remedy] = lookUp(kind, qualified ?? bare, variables);
    const value = found || (fallback ?? found);
    if (value !== undefined) return value;
    if (path[0] === 'args' && variables.passedOn?.has(bare)) return whole;
    throw new Flaw(path, remedy);
  });

/** For an app that has no variables. */
export const literal: Syntax = (text) => text;

/** Fills in the variables in every string of a value, once. Throws a `Flaw` for one that has no value. */
export function expand(value: unknown, variables: Variables, syntax = braces, path: Path = []): unknown {
  const below = (item: unknown, step: string | number) => expand(item, variables, syntax, [...path, step]);
  if (typeof value === 'string') return syntax(value, variables, path);
  if (Array.isArray(value)) return value.map(below);
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, below(item, key)]));
}
