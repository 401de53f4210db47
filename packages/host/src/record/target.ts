import type { Offering } from '../permissions/rules.js';
import type { Call, ToolInfo } from '../types.js';

/** A provider's instance, as far as it can be known across restarts of the host. */
export interface Source {
  readonly sessionId: string | undefined;
  /** Who its provider is, for grants and for calls that wait. */
  readonly providerId: string;
  /** A digest of its credential and its instance, if it holds calls when its link ends. Only the same may reattach. */
  readonly holder: string | undefined;
  /** These are known only of one that has connected in this life. */
  readonly instance?: string;
  readonly link?: { readonly up: boolean };
}

/** What a call was routed to. */
export interface Target {
  /** Shared by every caller, and a permission may rest on it, so it is frozen. */
  readonly info: ToolInfo;
  /** Who the provider is. Its name alone could later be another's. */
  readonly credential: string;
  readonly connection: Source;
  readonly service?: Call['service'];
  readonly offering?: Offering;
}
