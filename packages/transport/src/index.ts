/// <reference types="node" preserve="true" />
export type { Channel, ChannelListener } from 'capbroker/protocol';
export type { DialOptions, TlsOptions } from './dial-options.js';
export type { Listener, ListenerHooks, Peer } from './listener.js';
export { dialWebSocket as dial } from './websocket/dial.js';
export { listenOnPort, listenOnServer, type PortOptions, type ServerOptions } from './websocket/listen.js';
