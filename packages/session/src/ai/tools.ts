import type { ToolSet } from 'ai';
import { type CallOptions, type Host, modelSafeName, type ToolInfo } from 'capbroker/host';
import { type Progress, resultSchema } from '#protocol';
import { DEFAULT_TEXT_CHARS } from './output.js';
import { installedSdk } from './sdk.js';
import { modelOutputOf } from './tool-output.js';

/** What every call that the model makes is given, and what the model is told of its result. */
export interface AiToolsOptions extends Omit<CallOptions, 'signal' | 'toolCallId' | 'onProgress'> {
  onProgress?(progress: Progress, call: { readonly tool: ToolInfo; readonly toolCallId: string }): void;
  /** Whether to put images in tool results. With false, the model gets a note of each. Default: true. */
  readonly images?: boolean;
  /** Characters of one result. Default: 32,000. */
  readonly maxTextChars?: number;
}

const definitionOf = ({ description, inputSchema }: ToolInfo) => ({
  description,
  inputSchema: installedSdk().jsonSchema({ type: 'object', properties: {}, ...inputSchema }),
});

/** Tools that a model may ask for, and that the SDK does not run. */
export const definitionsOf = (tools: readonly ToolInfo[]): ToolSet =>
  Object.fromEntries(tools.map((tool) => [modelSafeName(tool), definitionOf(tool)]));

/**
 * The host's tools of this moment, for `generateText` or `streamText`. Aborting the generation cancels its
 * calls, and their forms and permission prompts go where those of any call with these options would.
 */
export function aiTools(host: Host, given: AiToolsOptions = {}): ToolSet {
  const { onProgress, images = true, maxTextChars = DEFAULT_TEXT_CHARS, ...options } = given;
  const { dynamicTool } = installedSdk();
  const entries = host.tools(options).map((tool) => [
    modelSafeName(tool),
    dynamicTool({
      ...definitionOf(tool),
      // A call that fails throws its `CapabilityError`, whose message tells the model whether the tool may have run.
      execute: (args, { toolCallId, abortSignal: signal }) =>
        host.call(`${tool.provider}/${tool.name}`, args, {
          ...options,
          toolCallId,
          signal,
          onProgress: onProgress && ((progress) => onProgress(progress, { tool, toolCallId })),
        }),
      toModelOutput: ({ output }) => modelOutputOf(resultSchema.parse(output), images, maxTextChars),
    }),
  ]);
  return Object.fromEntries(entries);
}
