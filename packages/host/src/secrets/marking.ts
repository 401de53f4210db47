import * as z from 'zod';
import { describeIssues, marksOfPath, marksOfSchema, text } from '#protocol';
import { namesOf, type RuleNames, type ToolName } from '../permissions/rule-names.js';
import type { SecretRule, ToolInfo } from '../types.js';
import type { ToolMarks } from './secrets.js';

const name = text.check(z.minLength(1));

/** Strict, since a misspelt key would leave a secret in the clear. */
export const secretRulesSchema = z.array(
  z
    .strictObject({
      provider: z.optional(name),
      tool: z.optional(name),
      args: z
        .array(
          text.check(z.regex(/^(?:(?:\*|[^.*[\]]+)(?:\.(?!$)|$))+$/, 'must be a path such as "users.*.pin"')),
        )
        .optional(),
      fields: z.array(name).optional(),
    })
    .refine(({ args, fields }) => args?.length || fields?.length, 'must list "args" or "fields"'),
  'must be a list, such as [{ "tool": "sign_in", "args": ["password"] }]',
);

const joined = (all: ToolMarks[]): ToolMarks => ({
  args: all.flatMap(({ args }) => args),
  fields: all.flatMap(({ fields }) => fields),
});

/** Knows what the schemas and the app mark as secret. */
export class Marking {
  readonly #rules: (ToolMarks & Pick<RuleNames, 'matches'> & { readonly paths: readonly string[] })[];
  readonly #known = new WeakMap<ToolInfo, ToolMarks>();

  constructor(given: readonly SecretRule[] = []) {
    const { data, error } = secretRulesSchema.safeParse(given);
    if (!data) throw new TypeError(`secrets: ${describeIssues(error.issues)}`);
    this.#rules = data.map(({ args = [], fields = [], provider, tool }) => ({
      paths: args,
      args: args.map(marksOfPath),
      fields,
      // Read as a denial is, in the widest way.
      matches: namesOf({ provider, tool, decision: 'deny' }).matches,
    }));
  }

  of(tool: ToolInfo): ToolMarks {
    let marks = this.#known.get(tool);
    if (!marks) {
      const own = marksOfSchema(tool.inputSchema);
      marks = joined([
        { args: own ? [own] : [], fields: [] },
        ...this.#rules.filter(({ matches }) => matches(tool, false)),
      ]);
      this.#known.set(tool, marks);
    }
    return marks;
  }

  /** The arguments that the app marks, which the tool's schema does not tell of. */
  pathsOf(tool: ToolName): string[] {
    return [...new Set(this.#rules.flatMap(({ matches, paths }) => (matches(tool, false) ? paths : [])))];
  }

  /** For a call that may be meant for any of these. With none, its name may be misspelt, so every rule holds. */
  ofAny(tools: readonly ToolInfo[]): ToolMarks {
    return joined(tools.length > 0 ? tools.map((tool) => this.of(tool)) : this.#rules);
  }
}
