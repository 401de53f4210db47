import type { Node } from 'jsonc-parser';
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from 'toml-eslint-parser';
import type { Parse } from './document.js';

type Step = string | number;

/** Builds the tree that the same settings would have in JSON, with each value at its place in the TOML. */
class Tree {
  readonly root: Node = { type: 'object', offset: 0, length: 0, children: [] };
  readonly #known = new Map<Node, Map<Step, Node>>();

  constructor({ body: [top] }: AST.TOMLProgram) {
    for (const item of top.body) {
      if (item.type === 'TOMLKeyValue') this.#fill(this.root, [item]);
      else this.#fill(this.#reach(this.root, item.resolvedKey, item.range[0]), item.body);
    }
  }

  #fill(table: Node, pairs: readonly AST.TOMLKeyValue[]): Node {
    for (const { key, value, range } of pairs) {
      const path = getStaticTOMLValue(key);
      const last = path.pop() ?? '';
      this.#add(this.#reach(table, path, range[0]), last, this.#nodeOf(value));
    }
    return table;
  }

  #nodeOf(value: AST.TOMLContentNode): Node {
    const [offset, end] = value.range;
    const place = { offset, length: end - offset };
    if (value.type === 'TOMLInlineTable')
      return this.#fill({ ...place, type: 'object', children: [] }, value.body);
    if (value.type === 'TOMLArray')
      return { ...place, type: 'array', children: value.elements.map((item) => this.#nodeOf(item)) };
    if ('datetime' in value) return { ...place, type: 'string', value: value.datetime };
    const type = value.kind === 'string' || value.kind === 'boolean' ? value.kind : 'number';
    return { ...place, type, value: value.value };
  }

  /** The table at a path, made if this is its first mention. */
  #reach(from: Node, path: readonly Step[], offset: number): Node {
    return path.reduce((parent: Node, step, at) => {
      const type = typeof path[at + 1] === 'number' ? 'array' : 'object';
      return (
        this.#known.get(parent)?.get(step) ??
        this.#add(parent, step, { type, offset, length: 0, children: [] })
      );
    }, from);
  }

  #add(parent: Node, step: Step, child: Node): Node {
    const place = { offset: child.offset, length: 0 };
    const key: Node = { ...place, type: 'string', value: step };
    parent.children?.push(
      parent.type === 'array' ? child : { ...place, type: 'property', children: [key, child] },
    );
    this.#known.set(parent, (this.#known.get(parent) ?? new Map()).set(step, child));
    return child;
  }
}

export const parseToml: Parse = (text) => {
  try {
    return { root: new Tree(parseTOML(text, { tomlVersion: 'latest' })).root };
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const why = /escape|code point/i.test(error.message)
      ? "a backslash must be doubled, or the text be in single quotes, as in 'C:\\Users'"
      : `this is not TOML: ${error.message.toLowerCase()}`;
    return { fault: { offset: error.index, why } };
  }
};
