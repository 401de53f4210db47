import * as z from 'zod';
import { isRecord } from '#protocol';

/** A value that stays in the store until it is read, so that having it costs nothing. */
export abstract class Deferred<Value = unknown> {
  /** The payloads that it is read from. They must be held for as long as `json` is being read. */
  abstract readonly payloadIds: readonly number[];
  /** Its JSON, a little at a time. */
  abstract json(): Iterable<string>;
  abstract load(): Value;
}

/** A value, or the way to it. */
export type Kept<Value> = Value | Deferred<Value>;

/** A record of which any part may still be in the store. */
export type Partly<Value> =
  Kept<Value> | (Value extends object ? { readonly [Key in keyof Value]: Partly<Value[Key]> } : never);

export const loaded = <Value>(kept: Kept<Value>): Value => (kept instanceof Deferred ? kept.load() : kept);

class Checked<Value> extends Deferred<Value> {
  readonly payloadIds: readonly number[];

  constructor(
    private readonly source: Deferred,
    private readonly schema: z.ZodType<Value>,
  ) {
    super();
    this.payloadIds = source.payloadIds;
  }

  json(): Iterable<string> {
    return this.source.json();
  }

  load(): Value {
    return this.schema.parse(this.source.load());
  }
}

/** The schema of a member that may be deferred. Such a one is checked when it is loaded. */
export function kept<Value>(schema: z.ZodType<Value>) {
  return z
    .unknown()
    .transform(
      (value): Kept<Value> => (value instanceof Deferred ? new Checked(value, schema) : schema.parse(value)),
    );
}

class JoinedText extends Deferred<string> {
  readonly payloadIds: readonly number[];

  constructor(private readonly texts: readonly Kept<string>[]) {
    super();
    this.payloadIds = payloadIdsIn(texts);
  }

  *json(): Iterable<string> {
    yield '"';
    for (const text of this.texts) {
      // Each text has its own quotes, so the last part is held back until it is known to be the last.
      let held: string | undefined;
      for (const part of typeof text === 'string' ? [JSON.stringify(text)] : text.json()) {
        if (held !== undefined) yield held;
        held = held === undefined ? part.slice(1) : part;
      }
      yield held?.slice(0, -1) ?? '';
    }
    yield '"';
  }

  load(): string {
    return this.texts.map(loaded).join('');
  }
}

export function joinTexts(texts: readonly Kept<string>[]): Kept<string> {
  return texts.every((text) => typeof text === 'string') ? texts.join('') : new JoinedText(texts);
}

/** Every payload that the deferred parts of a value are read from. */
export function payloadIdsIn(value: unknown): number[] {
  const ids: number[] = [];
  const visit = (part: unknown) => {
    if (part instanceof Deferred) for (const id of part.payloadIds) ids.push(id);
    else if (Array.isArray(part) || isRecord(part)) for (const member of Object.values(part)) visit(member);
  };
  visit(value);
  return ids;
}
