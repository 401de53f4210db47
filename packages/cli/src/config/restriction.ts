import type { Node } from 'jsonc-parser';
import * as z from 'zod';
import { seemsToRestrictServers } from '#protocol';
import { UsageError } from '../usage-error.js';
import {
  type ConfigDocument,
  check,
  differ,
  Flaw,
  membersOf,
  nodesAt,
  refuseRepeats,
  TWICE,
} from './document.js';
import type { Fill } from './names.js';
import { isEntry } from './sections.js';
import { text } from './settings.js';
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
  /** Whether it stops `providers` too. */
  readonly holdsProviders?: boolean;
  readonly judge?: (server: string, tool: string) => Verdict;
}

/** An object that holds settings: a file's root, or one project in it. */
export interface Scope {
  readonly document: ConfigDocument;
  readonly node: Node;
}

/** One value of a setting. */
export interface Setting<Value> {
  readonly where: string;
  readonly scope: Scope;
  readonly value: Value;
}

/** What VS Code puts around its settings in a workspace file and a dev container. */
const WRAPPER = /^(settings|customizations(\.vscode(\.settings)?)?)(\.|$)/;

/** Reads the settings of every scope that bears on a config, and remembers which were read. */
export class Settings {
  readonly #read = new Set<Node>();
  /** The schema of a tool's or a server's name, which fills in its variables. */
  readonly name = text.transform((written) => this.fill(written));
  readonly names = z.array(this.name, 'must be a list of names');

  constructor(
    /** The most general first. */
    readonly scopes: readonly Scope[],
    /** Paths that mean something else to this app. */
    private readonly passedOver: readonly string[],
    private readonly fill: Fill,
  ) {}

  /** Every value at these dotted paths. Throws a `UsageError` for a bad one, since what it forbids is unknown. */
  at<Value>(paths: string | readonly string[], schema: z.ZodType<Value>): Setting<Value>[] {
    const wanted = [paths].flat().filter((path) => !this.passedOver.includes(path));
    return this.scopes.flatMap((scope) => wanted.flatMap((path) => this.#in(scope, path, schema)));
  }

  /** Takes a setting as read, though it restricts nothing or is read part by part. */
  accept(path: string): void {
    for (const { node } of this.scopes) for (const found of nodesAt(node, path)) this.#read.add(found);
  }

  #in<Value>(scope: Scope, path: string, schema: z.ZodType<Value>): Setting<Value>[] {
    const { document } = scope;
    return nodesAt(scope.node, path).flatMap((node, _, [first = node]) => {
      this.#read.add(node);
      try {
        if (node !== first && differ(first, node)) throw new Flaw([], TWICE);
        refuseRepeats(node);
        if (node.type === 'null') return [];
        return [
          { where: `${document.locate(node)}: ${path}`, scope, value: check(schema, document.read(node)) },
        ];
      } catch (error) {
        throw new UsageError(`${document.describe(node, path, error)}.`);
      }
    });
  }

  /** Throws a `UsageError` for a setting that nobody has read and that seems to restrict MCP servers. */
  refuseUnread(): void {
    const visit = (document: ConfigDocument, node: Node, prefix: string) => {
      for (const { key, value } of membersOf(node)) {
        const path = prefix + key;
        const setting = path.replace(WRAPPER, '');
        // People park a server that is switched off under a key such as "disabledServers".
        const holdsEntries = isEntry(value) || membersOf(value).some((member) => isEntry(member.value));
        if (this.#read.has(value) || this.passedOver.includes(setting)) continue;
        if (/^((chat\.)?mcp|chat|tools|)$/.test(setting) && !isEntry(value))
          visit(document, value, `${path}.`);
        else if (
          !holdsEntries &&
          seemsToRestrictServers(setting, value.value ?? (value.children?.length ? value : value.children))
        )
          throw new UsageError(
            `${document.locate(value)}: ${path}: looks like a restriction, but is not one that capbroker knows. Correct it, or say the same in "rules".`,
          );
      }
    };
    for (const { document, node } of this.scopes) visit(document, node, '');
  }
}
