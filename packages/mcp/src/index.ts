export { connectMcp } from './inbound/connect.js';
export { type LoginMcpOptions, loginMcp, logoutMcp } from './inbound/oauth/login.js';
export type { ConnectMcpOptions } from './inbound/options.js';
export type { OAuthOptions, TokenStore } from './inbound/remote.js';
export { type McpEndpoint, type ServeMcpOptions, serveMcp } from './outbound/http.js';
export type { McpOptions } from './outbound/options.js';
export { type McpStdio, serveMcpStdio } from './outbound/stdio.js';
