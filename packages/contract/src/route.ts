import type * as z from 'zod';
import type { Right } from './rights.js';

/** One operation of the API. The server, the client and the OpenAPI document are all made from these. */
export interface Route<Path extends string = string, Body = unknown, Query = unknown, Reply = unknown> {
  readonly method: 'get' | 'post' | 'delete';
  /** Below `/api/`. A part that begins with a colon is a parameter. */
  readonly path: Path;
  /** The roles of which a person must have one. `admin` always does, and with none listed any token does. */
  readonly needs: readonly Right[];
  readonly summary: string;
  readonly body?: z.ZodType<Body>;
  readonly query?: z.ZodType<Query>;
  readonly reply: z.ZodType<Reply>;
  readonly status?: 200 | 202;
  /** The reply is a stream of server-sent events, each of which fits `reply`. */
  readonly streams?: boolean;
}

/** The names of a path's parameters. */
export type ParamOf<Path extends string> = Path extends `${string}:${infer Rest}`
  ? Rest extends `${infer Name}/${infer Tail}`
    ? Name | ParamOf<Tail>
    : Rest
  : never;

export const route = <Path extends string, Reply, Body = never, Query = never>(
  spec: Route<Path, Body, Query, Reply>,
) => spec;
