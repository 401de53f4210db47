import { basename, sep } from 'node:path';
import { isRecord } from '#protocol';
import { Flaw, type Path } from './document.js';

/** What the variables of a config stand for. */
export interface Variables {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly home: string;
  /** `${workspaceFolder}`, and what relative paths start from. */
  readonly workspace: string;
  /** The defaults of VS Code's `inputs`, by id. */
  readonly inputs: ReadonlyMap<string, string>;
}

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
  const fromEnv = (key: string) => (Object.hasOwn(variables.env, key) ? variables.env[key] : undefined);
  const unset = `the environment variable ${name} is not set`;
  if (kind === undefined) return [builtIn(name, variables) ?? fromEnv(name), unset];
  if (kind === 'env') return [fromEnv(name), unset];
  if (kind !== 'input')
    return [undefined, `only an editor knows \${${kind}:${name}}; write its value instead`];
  const standIn = `CAPBROKER_INPUT_${name.toUpperCase().replace(/\W/g, '_')}`;
  return [
    fromEnv(standIn) ?? variables.inputs.get(name),
    `\${input:${name}} has no value; set the environment variable ${standIn}`,
  ];
}

function expandText(text: string, variables: Variables, path: Path): string {
  return text.replace(REFERENCE, (whole: string, ...[escaped, kind, qualified, bare, fallback]) => {
    if (escaped) return whole.slice(1);
    const [found, remedy] = lookUp(kind, qualified ?? bare, variables);
    const value = found || (fallback ?? found);
    if (value === undefined) throw new Flaw(path, remedy);
    return value;
  });
}

/** Fills in the variables in every string of a value, once. Throws a `Flaw` for one that has no value. */
export function expand(value: unknown, variables: Variables, path: Path = []): unknown {
  if (typeof value === 'string') return expandText(value, variables, path);
  if (Array.isArray(value)) return value.map((item, at) => expand(item, variables, [...path, at]));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, expand(item, variables, [...path, key])]),
  );
}
