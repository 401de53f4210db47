import * as z from 'zod';
import { clip, isRecord, resembles } from '#protocol';
import { restrictionIn } from './session-servers.js';
import { promptInputSchema } from './turns.js';

/** Names a session, a turn or a call. A URL would swallow `.` and `..`. */
const resourceIdSchema = z
  .string()
  .regex(/^(?!\.\.?$)\P{C}{1,256}$/u, 'must be 1 to 256 printable characters');

export const permissionModeSchema = z.enum(['default', 'ask', 'allow', 'read_only']);
export const grantScopeSchema = z.enum(['once', 'session', 'always']);
const modelSchema = z.string().min(1).max(256);

const strings = z.record(z.string(), z.string()).optional();
const mcpServerSchema = z.union([
  z.object({
    command: z.string().min(1),
    args: z.array(z.string()).optional(),
    env: strings,
    cwd: z.string().optional(),
  }),
  z.object({ url: z.url({ protocol: /^https?$/ }), headers: strings }),
]);

const MOST_SETTINGS = 10_000;

/** The members of a record, and of the records in it. */
const membersIn = (value: unknown): number =>
  isRecord(value) ? Object.values(value).reduce((sum: number, member) => sum + 1 + membersIn(member), 0) : 0;

/** Counted first, since zod describes every faulty member of a record, however many there are. */
const mcpServersSchema = z.preprocess(
  (servers, context) => {
    const isTooMany = membersIn(servers) > MOST_SETTINGS;
    const refusal = isTooMany ? `must have at most ${MOST_SETTINGS} settings in all` : restrictionIn(servers);
    if (refusal) context.addIssue(refusal);
    return servers;
  },
  z.record(z.string(), mcpServerSchema),
);

/** Who answered, as the holder of the token tells it. A server that knows its users ignores `approver`. */
export const answererShape = {
  approver: z.string().max(256).optional(),
  surface: z.string().max(64).optional(),
};

export const openRequestSchema = z.object({
  id: resourceIdSchema.optional(),
  cwd: z.string().max(4096).optional(),
  model: modelSchema.optional(),
  mcpServers: mcpServersSchema.optional(),
});

export const promptRequestSchema = z.object({
  turnId: resourceIdSchema.optional(),
  content: z.union(
    [z.string(), z.array(promptInputSchema)],
    'must be text, or a list of text, resource, image and resource_link blocks',
  ),
});

export const cancelRequestSchema = z.object({ turnId: resourceIdSchema.optional() });

export const configRequestSchema = z.object({
  model: modelSchema.optional(),
  permissionMode: permissionModeSchema.optional(),
});

export const callRequestSchema = z.object({
  callId: resourceIdSchema.optional(),
  tool: z.string().min(1).max(512),
  args: z.record(z.string(), z.unknown()).default({}),
});

export const answerRequestSchema = z.object({
  action: z.enum(['accept', 'decline', 'cancel']),
  values: z.record(z.string(), z.unknown()).nullish(),
  /** With `decline`: there was no person to ask. */
  reason: z.literal('unattended').optional().catch(undefined),
  ...answererShape,
});

export const permissionRequestSchema = z.object({
  decision: z.enum(['allow', 'deny']),
  scope: grantScopeSchema.optional(),
  /** Binds the grant that `scope` makes to these very arguments. */
  sameArgs: z.boolean().optional(),
  /** Why. A denial's is told to the caller. */
  reason: z.string().max(4096).optional(),
  args: z
    .unknown()
    .optional()
    .describe('Refused unless it repeats the request, since arguments cannot be edited'),
  isRepeat: z
    .boolean()
    .optional()
    .describe(
      'The reply to an earlier try was lost. If this same answer was stored, that is 200 and not 409',
    ),
  /** If given, a request of any other session counts as unknown. */
  sessionId: resourceIdSchema.optional(),
  ...answererShape,
});

/** Why an approval cannot pass over this unknown key, if more would then be allowed than was meant. */
function mistakeIn(key: string): string | undefined {
  if (resembles(key, 'sameargs', 'samearguments')) return 'write "sameArgs"';
  return resembles(key, 'args', 'arguments', 'updatedinput', 'updatedargs')
    ? 'an approval cannot edit the arguments, and may only repeat them in "args"'
    : undefined;
}

/** A `permissionRequestSchema` that looks at the unknown keys before they are dropped. */
export const permissionBodySchema = z.preprocess((body, context) => {
  if (!isRecord(body) || body.decision !== 'allow') return body;
  for (const key of Object.keys(body)) {
    const mistake = !Object.hasOwn(permissionRequestSchema.shape, key) && mistakeIn(key);
    if (!mistake) continue;
    context.addIssue(`"${clip(key)}" would have no effect; ${mistake}`);
    break;
  }
  return body;
}, permissionRequestSchema);

/** How to start or reach an MCP server. */
export type McpServerEntry = z.output<typeof mcpServerSchema>;
export type OpenRequest = z.output<typeof openRequestSchema>;
export type PromptRequest = z.output<typeof promptRequestSchema>;
export type CallRequest = z.output<typeof callRequestSchema>;
export type ConfigRequest = z.output<typeof configRequestSchema>;
export type AnswerRequest = z.output<typeof answerRequestSchema>;
export type PermissionRequest = z.output<typeof permissionRequestSchema>;
