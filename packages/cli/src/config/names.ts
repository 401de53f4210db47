// How a restriction names a tool or a server.
import { matcher, modelSafeName } from '#host';
import { Flaw, type Path } from './document.js';
import { braces, type Syntax, type Variables } from './variables.js';

/** VS Code's gallery names a server `owner/name`, and a slash would split a tool's qualified name. */
export const plainName = (key: string) => key.trim().replaceAll('/', '-');

/** Whether a name is one of these. In them, `*` stands for any text. */
export function anyOf(patterns: readonly string[]): (name: string) => boolean {
  const plain = new Set(patterns);
  const globs = patterns.filter((pattern) => pattern.includes('*')).map(matcher);
  return (name) => plain.has(name) || globs.some((glob) => glob.test(name));
}

/** What capbroker calls a tool in its lists, from which people copy names. `server` is an entry's key. */
export const qualifiedNames = (server: string, tool: string) => [
  ...[server, plainName(server)].flatMap((name) => [`${name}/${tool}`, `${name}__${tool}`]),
  modelSafeName({ provider: plainName(server), name: tool }),
];

/** Whether one of these is a tool's qualified name. `git*` is not one, or it would cover all of a server named `git`. */
export function anyQualified(patterns: readonly string[]): (server: string, tool: string) => boolean {
  const matches = anyOf(patterns.filter((pattern) => !pattern.includes('*') || /\/|__/.test(pattern)));
  return (server, tool) => qualifiedNames(server, tool).some(matches);
}

/** Fills in the variables of a name. Throws a `Flaw` if one is left, since the name would then match nothing. */
export type Fill = (written: string, path?: Path) => string;

/** Arguments in brackets are left alone, as they may be shell text. Cursor's `Mcp(…)` has the name there. */
export const filling =
  (variables: Variables, syntax: Syntax = braces): Fill =>
  (written, path = []) =>
    written.replace(/^(Mcp\()?[^(]*/i, (name) => {
      const filled = syntax(name, variables, path);
      if (/\$\{|\$[A-Z_]{2}/.test(filled))
        throw new Flaw(path, 'has a variable that is not filled in here; write the name itself');
      return filled;
    });
