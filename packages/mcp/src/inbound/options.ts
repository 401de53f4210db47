import * as z from 'zod';
import { describeIssues, providerNameSchema } from '#protocol';
import { type Command, checkCommand } from '#transport';

/** An MCP server that is reached over HTTP. */
export interface Remote {
  readonly url: string;
  readonly headers?: Readonly<Record<string, string>>;
}

/** Which MCP server to publish, and on what terms. */
export type ConnectMcpOptions = (Command | Remote) & {
  /** The provider's name, whatever the server calls itself. */
  readonly name: string;
  /** Makes it visible to this session alone. */
  readonly sessionId?: string;
  /** Takes its `readOnlyHint` and `idempotentHint` for `readOnly` and `idempotent`. Default: false. */
  readonly trustAnnotations?: boolean;
  /**
   * How many processes, or HTTP sessions, a 2025 server may have so that sessions that use it at once are kept
   * apart. With 1 they take turns. Default: 8 processes, or 256 HTTP sessions.
   */
  readonly maxConnections?: number;
};

const schema = z
  .object({
    name: providerNameSchema,
    command: z.string().min(1).optional(),
    args: z.array(z.string()).optional(),
    url: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
    maxConnections: z.int().positive().optional(),
  })
  .refine(({ command, url }) => (command === undefined) !== (url === undefined), 'give a command or a url');

export const isRemote = (target: Command | Remote): target is Remote =>
  'url' in target && target.url !== undefined;

export function checkOptions(options: ConnectMcpOptions): void {
  const checked = schema.safeParse(options);
  if (!checked.success) throw new TypeError(`connectMcp: ${describeIssues(checked.error.issues)}`);
  if (!isRemote(options)) checkCommand(options);
}
