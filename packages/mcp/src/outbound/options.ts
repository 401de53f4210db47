import type { Host, ToolInfo } from 'capbroker/host';
import type { Caller } from '#protocol';

/** How a host is offered to MCP clients. */
export interface McpOptions {
  readonly host: Host;
  /**
   * The session that calls are made in. Its surfaces stand in for a client that cannot elicit. Default: each
   * client is a session of its own, and the host's handlers stand in.
   */
  readonly sessionId?: string;
  /** How long a client may take to give permission. Default: 120 s. */
  readonly consentTimeoutMs?: number;
  /**
   * How long an HTTP client may be silent before its session ends, and how long a call waits for a 2026 client to
   * bring a form's answer, since one that has left gives no sign. Default: 24 h.
   */
  readonly abandonedMs?: number;
}

/** Who is at the other end. The name is the client's own word, and the caller is not. */
export interface Viewer {
  readonly clientName: string;
  readonly caller: Caller | undefined;
}

/** Which tools each client is offered. One that it is not offered is neither listed nor callable. */
export interface Sight {
  sees(tool: Pick<ToolInfo, 'provider' | 'name'>, viewer: Viewer): boolean;
  /** Calls back when this or the host's rules have changed, until the returned function is called. */
  onChange(callback: () => void): () => void;
}

/** A provider that is still starting. */
export interface Latecomer {
  readonly name: string;
  /** When it began to. */
  readonly since: number;
  /** Resolves once it has joined or failed, and is a latecomer no more. */
  readonly arrived: Promise<unknown>;
}

/** Gives those that are starting now. */
export type Latecomers = () => readonly Latecomer[];

/** A call that reached no tool, and so is in none of the host's events. */
export interface UnroutedCall {
  /** As the client wrote it. */
  readonly name: string;
  readonly caller: Caller | undefined;
  readonly sessionId: string;
  readonly code: string;
}

/** What the command adds. */
export interface GatewayOptions extends McpOptions {
  readonly sight?: Sight;
  readonly latecomers?: Latecomers;
  onUnrouted?(call: UnroutedCall): void;
}
