export type { Provider, ProviderOptions, Published } from './options.js';
export { connectProvider } from './provider.js';
export {
  type Ask,
  type DefinedTool,
  defineTool,
  type Offer,
  type Service,
  type ServiceContext,
  type Tool,
  type ToolContext,
} from './tool.js';
export { toolResult } from './tool-result.js';
