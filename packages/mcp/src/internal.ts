// What the other packages may use, as `#mcp`. Only what index.ts exports is public.

export { aboutPrompt, aboutResource } from './offerings/subject.js';
export type { SessionKeeper } from './outbound/client-session.js';
export { serveFront } from './outbound/front/serve.js';
export { mountMcp, serveMcpBeside } from './outbound/http.js';
export type {
  GatewayOptions,
  Latecomer,
  Latecomers,
  Sight,
  UnroutedCall,
  Viewer,
} from './outbound/options.js';
