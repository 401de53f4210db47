import type { OwnerContext } from 'capbroker/host';
import type { ToolContext } from 'capbroker/provider';

/** A call on its way through an MCP server. */
export interface RelayedCall extends Pick<OwnerContext, 'limits'> {
  readonly tool: string;
  readonly ctx: ToolContext;
  /** The folder that the server may be told of. */
  readonly cwd: string | undefined;
  /** How many of its forms are open or waiting. */
  asking: number;
  /** Whether a form of it had nobody to be shown to. */
  wentUnasked: boolean;
  /** Until this is true, every request for it has been turned away, or has not been sent. */
  mayHaveBegun: boolean;
  /** Set once the server has made a task of it. */
  taskId?: string;
  /** Deals with a request's `SignInRequired`, so that it can be sent again, or rejects. */
  signIn(refusal: Error): Promise<void>;
}
