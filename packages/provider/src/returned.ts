// What the compiler lets a tool's `run` return, given its `output`.
import type { Below, Bytes, ContentOf, Depth, Nothing, SideOf, WholeResult } from '#protocol';

/** Stands for a return type that has not been inferred. `unknown` would hide what `output` wants. */
export type Unseen = never;
export type Seen<Returned> = [Returned] extends [Unseen] ? unknown : Returned;

type Primitive = string | number | boolean;
type Kind<Value> = Value extends string ? string : Value extends number ? number : boolean;

/** What a schema takes, read-only. With `Loosely`, any string stands for an enum's, and so on. */
type Taken<Value, Loosely, Left extends Depth = 8> = Left extends 0
  ? unknown
  : Value extends Bytes | Date
    ? Value
    : Value extends readonly (infer Item)[]
      ? readonly Taken<Item, Loosely, Below[Left]>[]
      : Value extends object
        ? { readonly [Key in keyof Value]: Taken<Value[Key], Loosely, Below[Left]> }
        : Value extends Primitive & Loosely
          ? Kind<Value>
          : Value;

/** What is known of a value, leaving out its parts of unknown type, and those that are just any `Vague`. */
type Known<Value, Vague, Left extends Depth = 8> = unknown extends Value
  ? never
  : Left extends 0
    ? never
    : Extract<Value, Vague> extends infer Part
      ? Parts<[Kind<Part>] extends [Part] ? Exclude<Value, Vague> : Value, Vague, Below[Left]>
      : never;

/** Such as `object` or a `Record`. The type of an empty literal is known, and is told apart by taking a string. */
type HasUnknownKeys<Value> = string extends keyof Value
  ? true
  : [keyof Value, Value] extends [never, object]
    ? string extends Value
      ? false
      : true
    : false;

type Parts<Value, Vague, Left extends Depth> = Value extends Bytes | Date | Primitive | null | undefined
  ? Value
  : HasUnknownKeys<Value> extends true
    ? never
    : { [Key in keyof Value]: Known<Value[Key], Vague, Left> };

/** No value at all is checked as null, but a `toolResult` with no content may be reporting an error. */
type Checked<Returned> =
  Returned extends WholeResult<unknown>
    ? Exclude<ContentOf<Returned>, undefined>
    : Returned extends string | Nothing | Bytes | AsyncIterable<unknown>
      ? null
      : Returned;

/**
 * Only a contradiction is an error: a part of the wrong kind, or a literal that the schema does not list. The
 * compiler widens the literals of a function with no parameters, so a plain `string` may well fit an enum.
 */
type Fits<Content, Value> = [Known<Content, never>, Known<Content, Primitive>] extends [
  Taken<Value, Primitive>,
  Taken<Value, never>,
]
  ? true
  : false;

type Wanted<Value> = Exclude<Taken<Value, never>, string> | WholeResult<Taken<Value, never>>;

/** The type of a tool's `run`. Being conditional, it is worked out from `output` before the function is read. */
export type Run<
  Parameters extends unknown[],
  Output,
  Returned,
  Value = SideOf<Output, 'input', unknown>,
> = unknown extends Value
  ? (...parameters: Parameters) => [Returned] extends [Unseen] ? unknown : Returned
  : (
      ...parameters: Parameters
    ) =>
      | (Fits<Checked<Awaited<Returned>>, Value> extends true ? Returned : never)
      | NoInfer<Wanted<Value> | Promise<Wanted<Value>>>;
