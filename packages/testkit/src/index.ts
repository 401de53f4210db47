export * from './conform/index.js';
export { type Exploration, explore } from './explore/explore.js';
export type { FuzzCommand } from './foreign/launch.js';
export type { CommandOption } from './foreign/option.js';
export { providerFrameArbitrary, type Schedule, scheduleArbitrary } from './fuzz/arbitraries.js';
export { type FuzzOptions, type FuzzReport, fuzz, runSchedule } from './fuzz/fuzz.js';
export { invariants, type Violation } from './fuzz/invariants.js';
export type { OwnCode } from './fuzz/own-code.js';
export { type Replay, replay } from './fuzz/replay.js';
export type { FuzzFailure } from './fuzz/shrink.js';
export { formatTrace, toMermaid } from './fuzz/trace.js';
export { formatTranscript, type Transcript } from './fuzz/transcript.js';
export { ManualClock, type PendingTimer } from './manual-clock.js';
export { ScriptedProvider, type ScriptedProviderOptions } from './scripted-provider.js';
export { SimulatedLink, type SimulatedLinkOptions } from './simulated-link.js';
export {
  cancelAtEveryStep,
  type ScriptedAnswer,
  type TestToolOptions,
  type ToolReport,
  testTool,
} from './test-tool.js';
