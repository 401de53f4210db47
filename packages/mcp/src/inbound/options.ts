import * as z from 'zod';
import { clip, describeIssues, providerNameSchema, seemsToRestrict } from '#protocol';
import { type Command, checkCommand } from '#transport';
import { NO_TIMEOUT } from '../sdk.js';
import { type Remote, remoteSchema } from './remote.js';

/** Which MCP server to publish, and on what terms. */
export type ConnectMcpOptions = (Command | Remote) & {
  /** The provider's name, whatever the server calls itself. */
  readonly name: string;
  /** Makes it visible to this session alone. */
  readonly sessionId?: string;
  /** Takes its `readOnlyHint` and `idempotentHint` for `readOnly` and `idempotent`. Default: false. */
  readonly trustAnnotations?: boolean;
  /**
   * How many processes, or HTTP sessions, a 2025 server may have. Each session has one of its own, and at the cap the
   * longest idle makes way. With 1, all sessions share one in turn. Default: 8 processes, or 256 HTTP sessions.
   */
  readonly maxConnections?: number;
  /** The server remembers nothing between calls, so any of its processes may serve any session. Default: false. */
  readonly stateless?: boolean;
  /**
   * Keeps one unused process ready once a named session has called, so that the next session need not wait for a
   * start. Default: true, unless `sessionId` is set.
   */
  readonly keepSpare?: boolean;
  /** With `'cwd'`, the server is given the caller's working directory as its one root. Default: `'none'`. */
  readonly hostPathAccess?: 'none' | 'cwd';
  /** Stands in for the host's `timeoutMs`, in calls to this server that give none of their own. */
  readonly timeoutMs?: number;
  /** Stands in for the host's `limits.startupMs`. */
  readonly startupMs?: number;
  /** Chooses the tools to publish, by the server's own names. The others cannot be called. Default: all. */
  readonly filterTools?: (name: string) => boolean;
};

const schema = z
  .object({
    name: providerNameSchema,
    command: z.string().min(1).optional(),
    args: z.array(z.string()).optional(),
    ...remoteSchema.shape,
    maxConnections: z.int().positive().optional(),
    keepSpare: z.boolean().optional(),
    timeoutMs: z.number().nonnegative().or(z.literal(Infinity)).optional(),
    startupMs: z.int().positive().max(NO_TIMEOUT).optional(),
    stateless: z.boolean().optional(),
    hostPathAccess: z.enum(['none', 'cwd']).optional(),
    filterTools: z.custom((value) => typeof value === 'function', 'must be a function').optional(),
  })
  .refine(({ command, url }) => (command === undefined) !== (url === undefined), 'give a command or a url');

export const isRemote = (target: Command | Remote): target is Remote =>
  'url' in target && target.url !== undefined;

/** `checkCommand` checks the two that the schema leaves out. */
const isKnown = (key: string) =>
  Object.hasOwn(schema.shape, key) || key === 'inheritEnv' || key === 'sandbox';

export function checkOptions(options: ConnectMcpOptions): void {
  const checked = schema.safeParse(options);
  if (!checked.success) throw new TypeError(`connectMcp: ${describeIssues(checked.error.issues)}`);
  for (const [key, value] of Object.entries(options))
    if (!isKnown(key) && value !== undefined && seemsToRestrict(key, value))
      throw new TypeError(
        `connectMcp: "${clip(key)}" looks like a restriction, but is no option and would restrict nothing; choose the tools with filterTools`,
      );
  if (!isRemote(options)) checkCommand(options);
  else if ('sandbox' in options && options.sandbox !== undefined)
    throw new TypeError('connectMcp: a sandbox confines a command, and cannot confine a server at a url');
}
