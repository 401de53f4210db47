import type { Node } from 'jsonc-parser';
import type * as z from 'zod';
import { seemsToRestrictServers } from '#contract';
import { matcher } from '#host';
import { UsageError } from '../usage-error.js';
import { type ConfigDocument, check, membersOf, nodesAt } from './document.js';
import { isEntry } from './sections.js';
import type { Program, Remote } from './types.js';

/** What may be done with a tool. Undefined leaves it to the other restrictions. */
export type Verdict = 'deny' | 'ask' | undefined;

/** A setting outside the entries that holds MCP servers back. A server is named by its key in the file. */
export interface Restriction {
  /** Its file, line and key. */
  readonly where: string;
  readonly stopsName?: (server: string) => boolean;
  readonly stopsTarget?: (server: string, target: Program | Remote) => boolean;
  /** Set if the server is stopped because capbroker cannot do what is asked. */
  readonly lacking?: string;
  readonly judge?: (server: string, tool: string) => Verdict;
}

/** Whether a name is one of these. In them, `*` stands for any text. */
export function anyOf(patterns: readonly string[]): (name: string) => boolean {
  const plain = new Set(patterns);
  const globs = patterns.filter((pattern) => pattern.includes('*')).map(matcher);
  return (name) => plain.has(name) || globs.some((glob) => glob.test(name));
}

/** An object that holds settings: a file's root, or one project in it. */
export interface Scope {
  readonly document: ConfigDocument;
  readonly node: Node;
}

/** Reads the settings of every scope that bears on a config, and remembers which were read. */
export class Settings {
  readonly #read = new Set<Node>();

  constructor(
    /** The most general first. */
    readonly scopes: readonly Scope[],
    /** Paths that mean something else to this app. */
    private readonly passedOver: readonly string[],
  ) {}

  /** Every value at these dotted paths. Throws a `UsageError` for a bad one, since what it forbids is unknown. */
  at<Value>(paths: string | readonly string[], schema: z.ZodType<Value>): { where: string; value: Value }[] {
    const wanted = [paths].flat().filter((path) => !this.passedOver.includes(path));
    return this.scopes.flatMap(({ document, node: scope }) =>
      wanted.flatMap((path) =>
        nodesAt(scope, path).flatMap((node) => {
          this.#read.add(node);
          if (node.type === 'null') return [];
          try {
            return [
              { where: `${document.locate(node)}: ${path}`, value: check(schema, document.read(node)) },
            ];
          } catch (error) {
            throw new UsageError(`${document.describe(node, path, error)}.`);
          }
        }),
      ),
    );
  }

  /** Throws a `UsageError` for a setting that nobody has read and that seems to restrict MCP servers. */
  refuseUnread(): void {
    const visit = (document: ConfigDocument, node: Node, prefix: string) => {
      for (const { key, value } of membersOf(node)) {
        const path = prefix + key;
        // People park a server that is switched off under a key such as "disabledServers".
        const holdsEntries = isEntry(value) || membersOf(value).some((member) => isEntry(member.value));
        if (this.#read.has(value) || this.passedOver.includes(path) || holdsEntries) continue;
        if (/^(chat\.)?mcp$|^(chat|tools)$/.test(path)) visit(document, value, `${path}.`);
        else if (
          seemsToRestrictServers(path, value.value ?? (value.children?.length ? value : value.children))
        )
          throw new UsageError(
            `${document.locate(value)}: ${path}: looks like a restriction, but is not one that capbroker knows. Correct it, or say the same in "rules".`,
          );
      }
    };
    for (const { document, node } of this.scopes) visit(document, node, '');
  }
}
