import type { Call, ToolInfo } from '../types.js';

/** What a call was routed to. */
export interface Target {
  /** Shared by every caller, and a permission may rest on it, so it is frozen. */
  readonly info: ToolInfo;
  /** Who the provider is. Its name alone could later be another's. */
  readonly credential: string;
  /** The same across restarts of the host, for grants. */
  readonly provenance: string;
  readonly connection: { readonly sessionId: string | undefined };
  readonly service?: Call['service'];
}
