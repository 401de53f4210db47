import {
  type Answer,
  type Field,
  type Form,
  MASK,
  type Marks,
  mapMembers,
  masked,
  type ToolResult,
} from '#protocol';
import { freeze } from '../freeze.js';

/** What is secret about the calls of one tool. */
export interface ToolMarks {
  readonly args: readonly Marks[];
  /** Names of form fields, besides those that a form marks itself. */
  readonly fields: readonly string[];
}

/** A shorter secret would be found in ordinary words, and could be told from the gaps that it left. */
const SHORTEST_SOUGHT = 4;
/** Each costs a pass over all the text of a result. */
const MOST_SOUGHT = 100;

/** Adds a text as it is and as JSON spells it. False if it is too short, or there is no room. */
const keep = (kept: Set<string>, text: string) =>
  text.length >= SHORTEST_SOUGHT &&
  kept.size < MOST_SOUGHT &&
  kept.add(text).add(JSON.stringify(text).slice(1, -1));

/** The secrets of one call. It masks them where they are marked, and from then on in any text that repeats them. */
export class Secrets {
  /** Whether a secret argument was the mask to begin with. */
  wasGivenMask = false;
  /** Longest first, since one may be part of another. */
  #sought: string[] = [];
  readonly #wholes = new Set<string>();
  /** A diff repeats a secret line by line. These get only the room that whole secrets leave. */
  readonly #lines = new Set<string>();

  args(args: unknown, marks: readonly Marks[]): unknown {
    // Learnt from the arguments as given, since two marks may cover the same secret.
    for (const one of marks) masked(args, one, this.#learn);
    return marks.reduce((shown, one) => masked(shown, one), args);
  }

  /**
   * A secret default is not shown. Its field may be left empty instead, and the host fills it in. A field whose
   * default repeats a secret is secret too.
   */
  fields(fields: readonly Field[], names: readonly string[]): Field[] {
    const marked = fields.map((field) => {
      const { default: preset, ...shown } = field;
      if (!field.secret && !names.includes(field.name) && this.scrub(preset) === preset) return field;
      this.#learn(preset);
      return { ...shown, secret: true, required: field.required && preset === undefined };
    });
    return freeze(marked.map((field) => this.scrubAt(field, 'label', 'description')));
  }

  /** An object without the secrets in these members. */
  scrubAt<Value>(value: Value, ...keys: string[]): Value {
    return mapMembers(value, (part, key) => (keys.includes(key) ? this.scrub(part) : part));
  }

  answer(answer: Answer, { fields }: Pick<Form, 'fields'>): Answer {
    if (answer.action !== 'accept') return answer;
    const values = mapMembers(answer.values, (value, key) =>
      fields.some(({ name, secret }) => secret && name === key)
        ? masked(value, { whole: true }, this.#learn)
        : value,
    );
    return { ...answer, values };
  }

  text(text: string): string {
    const without = (rest: string, from: number): string => {
      const at = this.#sought.findIndex((secret, place) => place >= from && rest.includes(secret));
      const secret = this.#sought[at];
      if (!secret) return rest;
      return rest
        .split(secret)
        .map((part) => without(part, at + 1))
        .join(MASK);
    };
    return without(text, 0);
  }

  /** Any wire value, without the secrets in its texts. */
  readonly scrub = (value: unknown): unknown => {
    if (typeof value === 'string') return this.text(value);
    return typeof value === 'number' && this.#sought.includes(String(value))
      ? MASK
      : mapMembers(value, this.scrub);
  };

  result(result: ToolResult): ToolResult {
    const block = (one: unknown) =>
      mapMembers(one, (part, key) => (key === 'type' ? part : this.scrub(part)));
    return mapMembers(result, (part, key) =>
      key === 'content' ? mapMembers(part, block) : this.scrub(part),
    );
  }

  readonly #learn = (secret: unknown): unknown => {
    if (typeof secret !== 'string' && typeof secret !== 'number') return mapMembers(secret, this.#learn);
    const text = String(secret);
    if (text === MASK) this.wasGivenMask = true;
    if (!keep(this.#wholes, text)) return secret;
    for (const line of text.split('\n')) keep(this.#lines, line.trim());
    this.#sought = [...new Set([...this.#wholes, ...this.#lines])]
      .slice(0, MOST_SOUGHT)
      .sort((one, other) => other.length - one.length);
    return secret;
  };
}
