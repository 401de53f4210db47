/// <reference types="node" preserve="true" />
export type { Channel, ChannelListener } from '#protocol';
export type { Command } from './child/command.js';
export type { Sandbox } from './child/sandbox/policy.js';
export { dial } from './dial.js';
export type { DialOptions, TlsOptions } from './dial-options.js';
export { channelPair } from './pair.js';
export { type Port, portChannel } from './port.js';
