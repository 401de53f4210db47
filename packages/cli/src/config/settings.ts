// Common values, and the parts of a config that are capbroker's own. Those are strict, since no other app writes there.
import * as z from 'zod';
import { conditionOf } from '#host';

export const text = z.string('must be text');
export const flag = z.union([z.boolean(), z.stringbool()], 'must be true or false');
export const names = z.array(text, 'must be a list of names');

/** A number in an entry, where numbers are read as the text that was written. */
export const numeral = (isRight: (value: number) => boolean, message: string) =>
  z.string(message).regex(/\d/, message).transform(Number).refine(isRight, message);

const name = text.min(1, 'must not be empty');

/** An address that `fetch` takes. It would quote one with a password in its error. */
export const httpUrlSchema = z
  .url({ protocol: /^https?$/, error: 'must be an address that begins http:// or https://', abort: true })
  .refine((url) => !/^[^/]*\/\/[^/?#]*@/.test(url), 'must not hold a password; send that in "headers"');

/** Headers that `fetch` takes. It would quote a bad value in its error. */
export const headersSchema = z.record(
  z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
  z
    .string('must be text')
    .trim()
    .regex(/^[\t -~\xa0-\xff]*$/, 'must be one line of plain characters'),
  'must be an object of header names and values',
);

const condition = name.superRefine((source, context) => {
  const fault = source && conditionOf(source);
  if (typeof fault === 'string') context.addIssue(fault);
});

const APPROVERS = 'must be a list of one or more ids or roles';

/** The host's `rules`. */
export const rulesSchema = z.array(
  z
    .strictObject({
      provider: name.optional(),
      tool: name.optional(),
      resource: name.optional(),
      prompt: name.optional(),
      when: condition.optional(),
      decision: z.enum(['allow', 'ask', 'deny'], 'must be "allow", "ask" or "deny"'),
      approvers: z.array(name, APPROVERS).min(1, APPROVERS).optional(),
    })
    .refine(
      ({ tool, resource, prompt }) => [tool, resource, prompt].filter(Boolean).length < 2,
      'takes only one of "tool", "resource" and "prompt"',
    )
    .refine(({ decision, approvers }) => !approvers || decision === 'ask', {
      path: ['approvers'],
      error: 'go only with the decision "ask"',
    }),
  'must be a list, such as [{ "tool": "delete_*", "decision": "ask" }]',
);

const DURATION = 'must be a positive number of milliseconds, or null for no limit';
const duration = z
  .number(DURATION)
  .positive(DURATION)
  .nullable()
  .transform((ms) => ms ?? Infinity)
  .optional();

/** The host's timeouts. */
export const timeoutsSchema = z.strictObject({
  timeoutMs: duration,
  resetTimeoutOnProgress: z.boolean('must be true or false').optional(),
  interactionTimeoutMs: duration,
  permissionTimeoutMs: duration,
  deadlineMs: duration,
});

/** A `ModelEndpoint`. */
export const modelSchema = z.strictObject({
  baseURL: httpUrlSchema,
  apiKey: z
    .string('must be text')
    .trim()
    .regex(/^[!-~]*$/, 'must be printable ASCII with no spaces')
    .optional(),
  headers: headersSchema.optional(),
  models: z.tuple([name], name, 'must be a list of model names, the default first'),
  system: name.optional(),
  maxSteps: z.int().positive().optional(),
  images: z.boolean().optional(),
  maxTools: z.int().positive().optional(),
  maxTextChars: z.int().positive().optional(),
  maxHistoryChars: z.int().positive().optional(),
});
