export type { Channel, ChannelListener } from 'capbroker/protocol';
export type { DialOptions, TlsOptions } from './dial-options.js';
export { dialWebSocket as dial } from './websocket/browser-dial.js';
