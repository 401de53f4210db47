/// <reference types="node" preserve="true" />
export type { Channel, ChannelListener } from 'capbroker/protocol';
export { listenOnSocket, type SocketOptions } from './byte-stream/local-socket.js';
export { parentChannel } from './byte-stream/parent.js';
export { type Child, type Command, childChannel, startChild } from './child/child.js';
export { type Life, supervise } from './child/supervisor.js';
export { dial } from './dial.js';
export type { DialOptions, TlsOptions } from './dial-options.js';
export type { Listener, ListenerHooks, Peer } from './listener.js';
export { channelPair } from './pair.js';
export { type Port, portChannel } from './port.js';
export { listenOnPort, listenOnServer, type PortOptions, type ServerOptions } from './websocket/listen.js';
