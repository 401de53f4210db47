import type { ToolContext } from 'capbroker/provider';
import type { Limits } from '#protocol';

/** A call on its way through an MCP server. */
export interface RelayedCall {
  readonly tool: string;
  readonly ctx: ToolContext;
  readonly limits: Limits;
  /** How many of its forms are open or waiting. */
  asking: number;
  /** Whether a form of it had nobody to be shown to. */
  wentUnasked: boolean;
}
