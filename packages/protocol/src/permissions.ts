/** How long a yes lasts: for this call, for its session, or until it is revoked. */
export type GrantScope = 'once' | 'session' | 'always';

/**
 * How a session departs from the host's rules: `ask` asks before every tool, `allow` never asks, and
 * `read_only` denies every tool that is not `readOnly`. What the host denies stays denied.
 */
export type PermissionMode = 'default' | 'ask' | 'allow' | 'read_only';

/** How a permission prompt ended. Only `answered` can be an allow. */
export type PermissionEnding = 'answered' | 'unattended' | 'timed_out' | 'failed' | 'withdrawn';

/** A yes that outlasts its call. */
export interface Grant {
  readonly id: string;
  readonly at: number;
  readonly provider: string;
  readonly tool: string;
  /** Of what it covers: the tool's definition, and the caller and the arguments if it is bound to those. */
  readonly digest: string;
  /** A digest of who the provider is, since its name could later be another's. An old grant gains it at its next use. */
  readonly providerId?: string;
  /** Set if it covers this caller's calls alone. */
  readonly caller?: string;
  /** Set if it covers only the arguments that it was given for. */
  readonly sameArgs?: boolean;
  readonly scope: 'session' | 'always';
  readonly sessionId?: string;
  readonly approver?: string;
  readonly surface?: string;
}
