import type { Route } from '#contract';

/** A request as a server has it once it has taken it apart. */
export interface PlainRequest {
  readonly params: Readonly<Record<string, string>>;
  readonly query: Readonly<Record<string, string>>;
  /** Its JSON. */
  readonly body: string;
}

/** Gives the reply, or rejects with a `ServerError`. Undefined for a route that must go through `fetch`. */
export type Shortcut = (route: Route, request: PlainRequest) => Promise<unknown> | undefined;

/** By the `fetch` of a server in this process, the way to it that makes no `Request` and no `Response`. */
export const shortcuts = new WeakMap<typeof fetch, Shortcut>();
