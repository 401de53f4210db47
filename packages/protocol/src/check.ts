// How outside data meets a schema. Left to itself zod describes every fault, and a list of a million wrong items
// costs a thousand times its size to describe.
import * as z from 'zod';
import { weigh } from './values.js';

/** What `z.validate` runs with: a list or an object stops at its first faulty member. */
export const STOP_EARLY: z.core.ParseContextInternal<z.core.$ZodIssue> = { abortEarly: true };
/** A value this light cannot have many faults. */
const LIGHT = 4_096;

/** Whether every fault of this value can be listed at little cost. */
export const isLight = (value: unknown): boolean => weigh(value, LIGHT) <= LIGHT;

/** A schema's `safeParse`, which lists all the faults of a light value and only the first of a heavy one. */
export function check<Schema extends z.core.$ZodType>(
  schema: Schema,
  value: unknown,
): z.ZodSafeParseResult<z.output<Schema>> {
  return z.safeParse(schema, value, isLight(value) ? undefined : STOP_EARLY);
}

/** A list for `check`. zod stops only at an item of the wrong type, and would go on past one that is out of bounds. */
export function listOf<Item extends z.ZodType>(item: Item): z.ZodArray<Item> {
  return z.array(
    item.check(({ issues }) => {
      for (const issue of issues) Object.assign(issue, { continue: false });
    }),
  );
}
