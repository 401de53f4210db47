// What the compiler can tell of a tool's arguments and results. Providers and hosts must agree on it.
import type { ToolResult } from './results.js';

export type Bytes = ArrayBufferView | ArrayBuffer;

/** What a function with no `return` gives. */
export type Nothing = ReturnType<() => void>;

/** Counts levels down, so that a walk over a recursive type ends. */
export type Below = [never, 0, 1, 2, 3, 4, 5, 6, 7];
export type Depth = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8;

type Typed<Side extends string, Value> = {
  readonly '~standard': { readonly types?: { readonly [Key in Side]: Value } | undefined };
};

/** What a schema takes or gives, or `Otherwise` if it is plain JSON Schema or is left out. */
export type SideOf<Schema, Side extends 'input' | 'output', Otherwise> = [NonNullable<Schema>] extends [
  Typed<Side, infer Value>,
]
  ? Value
  : Otherwise;

/** What `toolResult` gives. The extra key exists only for the compiler. */
export type WholeResult<Content> = ToolResult & { readonly '~structuredContent'?: [Content] };

/** The `structuredContent` that a value from `run` stands for. */
export type ContentOf<Returned> = unknown extends Returned
  ? unknown
  : Returned extends string | Nothing | Bytes | AsyncIterable<unknown>
    ? undefined
    : keyof ToolResult extends keyof Returned
      ? Returned extends WholeResult<infer Content>
        ? Content
        : Returned
      : Returned;
