import * as z from 'zod';

/**
 * A schema's `safeParse`, compiled to straight-line code once it has been used a few times. Compiling waits
 * so that importing stays quick, and zod falls back to its interpreter where a page forbids `eval`.
 */
export function compiledParser<Schema extends z.ZodType>(
  schema: Schema,
): (value: unknown) => z.ZodSafeParseResult<z.output<Schema>> {
  let current = schema;
  let usesLeft = 100;
  return (value) => {
    if (usesLeft > 0 && --usesLeft === 0) current = z.compile(schema);
    return current.safeParse(value);
  };
}
