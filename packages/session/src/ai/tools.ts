import type { ToolResultPart, ToolSet } from 'ai';
import { type CallOptions, type Host, modelSafeName, type ToolInfo } from 'capbroker/host';
import { type Progress, resultSchema, type ToolResult, toBase64 } from '#protocol';
import { cut, DEFAULT_TEXT_CHARS, type Image, imagesOf, textOf } from './output.js';
import { installedSdk, majorOfSdk } from './sdk.js';

/** What every call that the model makes is given, and what the model is told of its result. */
export interface AiToolsOptions extends Omit<CallOptions, 'signal' | 'toolCallId' | 'onProgress'> {
  onProgress?(progress: Progress, call: { readonly tool: ToolInfo; readonly toolCallId: string }): void;
  /**
   * Puts images in tool results, for a provider package that takes them there. An OpenAI-compatible one would spell
   * them out as text. Default: false, which gives a note of each.
   */
  readonly images?: boolean;
  /** Characters of one result. Default: 32,000. */
  readonly maxTextChars?: number;
}

/** Version 6 knows only the first form, and version 7 prints a warning for it. */
const imagePart = ({ bytes, mediaType }: Image) =>
  majorOfSdk() === 6
    ? ({ type: 'image-data', data: toBase64(bytes), mediaType } as const)
    : ({ type: 'file', data: { type: 'data', data: toBase64(bytes) }, mediaType } as const);

function modelOutputOf(result: ToolResult, images: boolean, maxTextChars: number): ToolResultPart['output'] {
  const value = cut(textOf(result), maxTextChars);
  if (result.isError) return { type: 'error-text', value };
  const parts = images ? imagesOf(result).map(imagePart) : [];
  return parts.length > 0
    ? { type: 'content', value: [{ type: 'text', text: value }, ...parts] }
    : { type: 'text', value };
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
  const { onProgress, images = false, maxTextChars = DEFAULT_TEXT_CHARS, ...options } = given;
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
