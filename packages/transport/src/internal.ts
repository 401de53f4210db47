// What the other packages may use, as `#transport`. Only what index.ts exports is public.

export { listenOnSocket, type SocketOptions } from './byte-stream/local-socket.js';
export { postLookout } from './byte-stream/lookout.js';
export { parentChannel } from './byte-stream/parent.js';
export { type Child, ChildEnded, childChannel, startChild } from './child/child.js';
export { checkCommand } from './child/command.js';
export { within } from './child/process-group.js';
export { SANDBOX_VARIABLES } from './child/sandbox/policy.js';
export { defaultTokenFile, keepPrivate } from './child/sandbox/private-files.js';
export { DEFAULT_STOP_MS, isStopMs, LONGEST_STOP_MS } from './child/stop-times.js';
export { type Tap, tapped } from './child/tap.js';
export { cannotListen, type HttpOptions, httpAccess, urlOf } from './http/access.js';
export { type IncomingRequest, readBody } from './http/body.js';
export { bearsToken, isLoopback, type RequestRules, refusalOfRequest } from './http/guard.js';
export { type AuthenticateCaller, checkAuthenticate, type Gate, identify } from './http/identify.js';
export { type HttpServer, serveHttp } from './http/server.js';
export * from './index.js';
export type { Listener, ListenerHooks, Peer } from './listener.js';
export { listenOnPort, listenOnServer, type PortOptions, type ServerOptions } from './websocket/listen.js';
export { writePrivately } from './write-privately.js';
