import { isDeepStrictEqual } from 'node:util';
import { getNodeValue, type Node } from 'jsonc-parser';
import * as z from 'zod';
import { describeIssues } from '#protocol';
import { UsageError } from '../usage-error.js';

/** Where a value is, below some node. */
export type Path = readonly (string | number)[];

/** Something wrong with one value. Its message never quotes the value, which may be a secret. */
export class Flaw extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

/** Gives the checked value, or throws its first `Flaw`. */
export function check<Value>(schema: z.core.$ZodType<Value>, value: unknown): Value {
  const checked = z.safeParse(schema, value);
  if (checked.success) return checked.data;
  const [issue] = checked.error.issues;
  const path = issue?.path.filter((step) => typeof step !== 'symbol') ?? [];
  throw new Flaw(path, issue?.message ?? describeIssues(checked.error.issues));
}

/** Gives a text's tree, whatever its syntax, or its first fault. */
export type Parse = (text: string) => { root?: Node; fault?: { offset: number; why: string } };

/** Text pasted from a web page is often indented with these. One for one, so offsets keep their meaning. */
const withPlainIndents = (text: string) =>
  text.replace(/^[\p{Zs}\t]+/gmu, (indent) => ' '.repeat(indent.length));

/** An object's members in the order written, repeats included. */
export function membersOf(node: Node | undefined): { key: string; value: Node }[] {
  if (node?.type !== 'object') return [];
  return (node.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ key: String(key.value), value }] : [],
  );
}

/** Every value at a dotted path, whether its dots are nesting or part of a key, as settings.json allows. */
export function nodesAt(node: Node | undefined, path: string): Node[] {
  return membersOf(node).flatMap(({ key, value }) => {
    if (key === path) return [value];
    return path.startsWith(`${key}.`) ? nodesAt(value, path.slice(key.length + 1)) : [];
  });
}

export const hasAny = (node: Node | undefined, ...paths: string[]) =>
  paths.some((path) => nodesAt(node, path).length > 0);

export const TWICE = 'is given twice, so it is not clear which holds; keep one';

export const differ = (a: Node, b: Node) => !isDeepStrictEqual(getNodeValue(a), getNodeValue(b));

/** Throws a `Flaw` for a key that has two different values, among those that `matter` or anywhere below them. */
export function refuseRepeats(
  node: Node,
  matters = (_key: string, _value: Node) => true,
  path: Path = [],
): void {
  if (node.type === 'array')
    for (const [at, item] of node.children?.entries() ?? []) refuseRepeats(item, undefined, [...path, at]);
  const seen = new Map<string, Node>();
  for (const { key, value } of membersOf(node)) {
    const earlier = seen.get(key);
    if (earlier && (matters(key, earlier) || matters(key, value)) && differ(earlier, value))
      throw new Flaw([...path, key], TWICE);
    seen.set(key, value);
    if (matters(key, value)) refuseRepeats(value, undefined, [...path, key]);
  }
}

/** A config file, which can say on what line each value stands. */
export class ConfigDocument {
  /** Undefined if the file holds nothing but comments. */
  readonly root: Node | undefined;
  readonly #text: string;
  /** The offset at which each line starts. */
  readonly #lineStarts: number[];
  readonly #children = new Map<Node, Map<string | number, Node>>();

  /** Throws a `UsageError` at the first fault of syntax. */
  constructor(
    readonly file: string,
    text: string,
    parse: Parse,
  ) {
    this.#text = withPlainIndents(text);
    this.#lineStarts = [0, ...Array.from(this.#text.matchAll(/\n/g), ({ index }) => index + 1)];
    const { root, fault } = parse(this.#text);
    this.root = root;
    if (!fault) return;
    const isOddSpace = /[^\P{Zs} ]/u.test(this.#text.charAt(fault.offset));
    const near = isOddSpace ? 'this is a no-break or other special space; type a plain one' : fault.why;
    const why = text.includes('\0') ? 'this is not UTF-8 text; save the file as UTF-8' : near;
    const column = fault.offset - this.#text.slice(0, fault.offset).lastIndexOf('\n');
    throw new UsageError(`${this.#lineAt(fault.offset)}:${column}: ${why}.`);
  }

  /** `file:line` of the value at `path`, or of the nearest thing around it that is written down. */
  locate(node: Node, path: Path = []): string {
    const [step, ...rest] = path;
    const child = step === undefined ? undefined : this.#childrenOf(node).get(step);
    if (child) return this.locate(child, rest);
    return this.#lineAt(node.parent?.type === 'property' ? node.parent.offset : node.offset);
  }

  /** Tells a flaw in the value of `node`, whose key is `label`. Anything else that was thrown is thrown on. */
  describe(node: Node, label: string, flaw: unknown): string {
    if (!(flaw instanceof Flaw)) throw flaw;
    const issue = { path: [label, ...flaw.path], message: flaw.message };
    return `${this.locate(node, flaw.path)}: ${describeIssues([issue])}`;
  }

  /** With `numbersAsText`, a long id or a version such as 1.10 stays as it was written. */
  read(node: Node, { numbersAsText = false } = {}, path: Path = []): unknown {
    const below = (child: Node, step: string | number) =>
      this.read(child, { numbersAsText }, [...path, step]);
    if (node.type === 'array') return node.children?.map(below);
    if (node.type === 'object')
      return Object.fromEntries(membersOf(node).map(({ key, value }) => [key, below(value, key)]));
    if (node.type === 'number' && numbersAsText)
      return this.#text.slice(node.offset, node.offset + node.length).replaceAll('_', '');
    if (node.type === 'string' && node.value.includes('\uFFFD'))
      throw new Flaw(path, 'has a character that is not UTF-8; save the file as UTF-8');
    return node.value;
  }

  /** By index or by key. Of a repeated key, the last, which is the one that `read` gives. */
  #childrenOf(node: Node): Map<string | number, Node> {
    const known = this.#children.get(node);
    if (known) return known;
    const children = new Map<string | number, Node>(node.type === 'array' ? node.children?.entries() : []);
    for (const { key, value } of membersOf(node)) children.set(key, value);
    this.#children.set(node, children);
    return children;
  }

  #lineAt(offset: number): string {
    let [line, last] = [1, this.#lineStarts.length];
    while (line < last) {
      const middle = (line + last) >> 1;
      if ((this.#lineStarts[middle] ?? Infinity) <= offset) line = middle + 1;
      else last = middle;
    }
    return `${this.file}:${line}`;
  }
}
