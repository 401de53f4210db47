export type { Channel, ChannelListener } from '#protocol';
export type { DialOptions, TlsOptions } from './dial-options.js';
export { channelPair } from './pair.js';
export { type Port, portChannel } from './port.js';
export { dialWebSocket as dial } from './websocket/browser-dial.js';
