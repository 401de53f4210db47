import type { ToolResultPart, ToolSet } from 'ai';
import { type CallOptions, type Host, modelSafeName, type ToolInfo } from 'capbroker/host';
import { type Progress, resultSchema, resultText, type ToolResult, toBase64 } from '#protocol';
import { installedSdk, majorOfSdk } from './sdk.js';

/** What every call that the model makes is given. */
export interface AiToolsOptions extends Omit<CallOptions, 'signal' | 'toolCallId' | 'onProgress'> {
  onProgress?(progress: Progress, call: { readonly tool: ToolInfo; readonly toolCallId: string }): void;
}

type Invoke = (
  tool: ToolInfo,
  args: unknown,
  call: { toolCallId: string; signal?: AbortSignal },
) => Promise<ToolResult>;

/** Version 6 knows only the first form, and version 7 prints a warning for it. */
const imagePart = (data: string, mediaType: string) =>
  majorOfSdk() === 6
    ? ({ type: 'image-data', data, mediaType } as const)
    : ({ type: 'file', data: { type: 'data', data }, mediaType } as const);

export function modelOutputOf(result: ToolResult): ToolResultPart['output'] {
  const value = resultText(result);
  if (result.isError) return { type: 'error-text', value };
  const images = result.content.flatMap((block) =>
    block.type === 'image' ? [imagePart(toBase64(block.data), block.mimeType)] : [],
  );
  return images.length > 0
    ? { type: 'content', value: [{ type: 'text', text: value }, ...images] }
    : { type: 'text', value };
}

/** A call that fails throws its `CapabilityError`, whose message tells the model whether the tool may have run. */
export function toolSetOf(tools: readonly ToolInfo[], invoke: Invoke): ToolSet {
  const { dynamicTool, jsonSchema } = installedSdk();
  const entries = tools.map((tool) => [
    modelSafeName(tool),
    dynamicTool({
      description: tool.description,
      inputSchema: jsonSchema({ type: 'object', properties: {}, ...tool.inputSchema }),
      execute: (args, { toolCallId, abortSignal }) => invoke(tool, args, { toolCallId, signal: abortSignal }),
      toModelOutput: ({ output }) => modelOutputOf(resultSchema.parse(output)),
    }),
  ]);
  return Object.fromEntries(entries);
}

/**
 * The host's tools of this moment, for `generateText` or `streamText`. Aborting the generation cancels its
 * calls, and their forms and permission prompts go where those of any call with these options would.
 */
export function aiTools(host: Host, { onProgress, ...options }: AiToolsOptions = {}): ToolSet {
  return toolSetOf(host.tools(options), (tool, args, { toolCallId, signal }) =>
    host.call(`${tool.provider}/${tool.name}`, args, {
      ...options,
      toolCallId,
      signal,
      onProgress: onProgress && ((progress) => onProgress(progress, { tool, toolCallId })),
    }),
  );
}
