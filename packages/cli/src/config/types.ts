import type { HostOptions, Rule } from 'capbroker/host';
import type { ConnectMcpOptions } from 'capbroker/mcp';
import type { Sandbox } from 'capbroker/transport';

/** A program to start. An undefined value in `env` removes a variable. */
export interface Program {
  readonly command: string;
  readonly args: string[];
  readonly env: Record<string, string | undefined>;
  readonly inheritEnv?: boolean | string[];
  readonly sandbox?: Sandbox;
  readonly cwd: string;
  readonly stopMs?: number;
}

/** A server to reach over HTTP. */
export interface Remote {
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly oauth?: Extract<ConnectMcpOptions, { url: string }>['oauth'];
}

/** A name in an entry's own list of tools to leave out. `server` is the entry's key. */
export interface Exclusion {
  readonly server: string;
  readonly name: string;
  readonly where: string;
}

/** The terms on which an MCP server is published. */
export interface Terms
  extends Pick<
    ConnectMcpOptions,
    | 'trustAnnotations'
    | 'maxConnections'
    | 'stateless'
    | 'keepSpare'
    | 'timeoutMs'
    | 'startupMs'
    | 'hostPathAccess'
    | 'filterTools'
  > {
  /** Whether its app would ask a person before this tool runs. */
  readonly asksFirst?: (tool: string) => boolean;
  readonly exclusions?: readonly Exclusion[];
}

/** What an entry asks for, with its variables filled in. */
export type Launch =
  | { readonly kind: 'provider'; readonly target: Program }
  | ({ readonly kind: 'mcp'; readonly target: Program | Remote } & Terms);

/** A provider or an MCP server to start. `where` is its file, line and key, for messages. */
export type Entry = Launch & { readonly name: string; readonly where: string };

/** An OpenAI-compatible chat endpoint. */
export interface ModelEndpoint {
  readonly baseURL: string;
  readonly apiKey?: string;
  readonly headers?: Record<string, string>;
  /** The first is the default. */
  readonly models: readonly [string, ...string[]];
  readonly system?: string;
  readonly maxSteps?: number;
  readonly images?: boolean;
  readonly maxTools?: number;
  readonly maxTextChars?: number;
  readonly maxHistoryChars?: number;
}

/** Someone whom a server knows by their token. */
export interface User {
  readonly id: string;
  readonly roles: readonly string[];
  readonly token: string;
  /** The file, line and key of the token, for messages. */
  readonly where: string;
  /** The environment variables that hold the token. */
  readonly variables: readonly string[];
}

/** The tools that some MCP clients see. With neither `user` nor `name`, it is about all of them. */
export interface ClientView {
  readonly user?: string;
  readonly name?: string;
  readonly includeTools?: readonly string[];
  readonly excludeTools?: readonly string[];
}

/** What a config file asks for. */
export interface Config {
  readonly entries: readonly Entry[];
  readonly rules: readonly Rule[];
  /** The file and line of each rule. */
  readonly rulePlaces?: readonly string[];
  readonly timeouts: Pick<
    HostOptions,
    'timeoutMs' | 'resetTimeoutOnProgress' | 'interactionTimeoutMs' | 'permissionTimeoutMs' | 'deadlineMs'
  >;
  readonly secrets?: HostOptions['secrets'];
  readonly model?: ModelEndpoint;
  /** The config's own file, and each that a `${file:…}` in it read. They may hold tokens. */
  readonly files?: readonly string[];
  readonly users: readonly User[];
  readonly clients?: readonly ClientView[];
  /** Set if the file says nothing at all. */
  readonly isBlank?: boolean;
  /** What was left out because it is broken, each with its file, line and entry. */
  readonly problems: readonly string[];
  /** What was passed over in an entry that still starts, and what the file itself keeps from starting. */
  readonly warnings: readonly string[];
}
