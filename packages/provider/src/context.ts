import { Abortable, type FrameOf, type Progress } from '#protocol';
import type { Ask, ToolContext } from './tool.js';

export type CallFrame = FrameOf<'call' | 'service_call'>;

/** What a tool is given besides its arguments. */
export class Context extends Abortable implements ToolContext {
  readonly invocationId: string;
  readonly sessionId: string | undefined;
  readonly turnId: string | undefined;
  readonly toolCallId: string | undefined;
  readonly cwd: string | undefined;
  readonly meta: Record<string, unknown> | undefined;

  constructor(
    frame: CallFrame,
    readonly masksSecrets: boolean,
    readonly ask: Ask,
    readonly progress: (progress: Progress) => void,
  ) {
    super();
    this.invocationId = frame.invocationId;
    if (frame.kind !== 'client.capability.call') return;
    this.sessionId = frame.sessionId;
    this.turnId = frame.turnId;
    this.toolCallId = frame.toolCallId;
    this.cwd = frame.cwd;
    this.meta = frame.meta;
  }
}
