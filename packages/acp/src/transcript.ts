import type { SessionUpdate, ToolCallContent } from '@agentclientprotocol/sdk';
import type { CallRecord, CallSummary, FailureRecord, SessionEvent, TurnRecord } from 'capbroker/client';
import { progressText } from '#display';
import { blockText, type ContentBlock, resultText, toBase64, toJson } from '#protocol';

type Ending = Pick<CallRecord, 'callId' | 'result' | 'error'> &
  Partial<Pick<CallRecord, 'dropped' | 'isError'>>;

const KINDS = { text: 'agent_message_chunk', thought: 'agent_thought_chunk' } as const;

export const saying = (text: string): SessionUpdate => ({
  sessionUpdate: KINDS.text,
  content: { type: 'text', text },
});
export const words = (text: string): ToolCallContent => ({
  type: 'content',
  content: { type: 'text', text },
});

function contentOf(block: ContentBlock): ToolCallContent {
  if (block.type !== 'image' && block.type !== 'audio') return words(blockText(block));
  return {
    type: 'content',
    content: { type: block.type, data: toBase64(block.data), mimeType: block.mimeType },
  };
}

/** ACP has no status for a cancel, so these words are all that tell it from a failure. */
function cancelText({ code, reason, ran }: FailureRecord): string | undefined {
  if (code !== 'cancelled' && reason !== 'cancelled') return undefined;
  return ran === 'no'
    ? 'Cancelled before it ran.'
    : 'Cancelled. It may have run: check before calling it again.';
}

const isRunning = ({ state, phases }: CallSummary) =>
  state === 'running' && phases.some(({ phase }) => phase === 'accepted');

/** What the editor has been told of one turn. It turns events, or records after a gap, into what is still to tell. */
export class Transcript {
  readonly #told = { text: 0, thought: 0 };
  readonly #calls = new Map<string, 'pending' | 'running' | 'ended'>();
  /** Calls that were heard to run before their `call_started` was read. */
  readonly #early = new Set<string>();

  of(event: SessionEvent): SessionUpdate[] {
    switch (event.type) {
      case 'message_chunk':
        return this.#say('text', event.text);
      case 'thought_chunk':
        return this.#say('thought', event.text);
      case 'call_started':
        return this.#start(event);
      case 'call_progress':
        return this.#going(event.callId, [words(progressText(event.progress))]);
      case 'permission_resolved':
        // With no content, in place of any note that it was waiting.
        return event.decision === 'allow' ? this.#going(event.callId, []) : [];
      case 'interaction_request':
        return this.#run(event.callId);
      case 'call_ended':
        return this.#end(event);
      default:
        return [];
    }
  }

  /** Takes a summary, which comes by another stream and so in no order with the events. */
  note(call: CallSummary): SessionUpdate[] {
    if (!isRunning(call)) return [];
    if (!this.#calls.has(call.callId)) this.#early.add(call.callId);
    return this.#run(call.callId);
  }

  /** Records do not keep the order between text and calls, so the calls come first. */
  catchUp({ text, thought }: TurnRecord, calls: readonly CallRecord[]): SessionUpdate[] {
    return [
      ...this.#say('thought', thought.slice(this.#told.thought)),
      ...calls.flatMap((call) => [
        ...this.#start(call),
        ...(call.state === 'running' ? this.note(call) : this.#end(call)),
      ]),
      ...this.#say('text', text.slice(this.#told.text)),
    ];
  }

  #say(kind: keyof typeof KINDS, text: string): SessionUpdate[] {
    this.#told[kind] += text.length;
    return text === '' ? [] : [{ sessionUpdate: KINDS[kind], content: { type: 'text', text } }];
  }

  #start({ callId, tool, args }: Pick<CallRecord, 'callId' | 'tool' | 'args'>): SessionUpdate[] {
    if (this.#calls.has(callId)) return [];
    this.#calls.set(callId, 'pending');
    return [
      {
        sessionUpdate: 'tool_call',
        toolCallId: callId,
        title: tool,
        kind: 'other',
        status: 'pending',
        rawInput: toJson(args),
      },
      ...(this.#early.delete(callId) ? this.#going(callId) : []),
    ];
  }

  #isOpen(callId: string): boolean {
    return (this.#calls.get(callId) ?? 'ended') !== 'ended';
  }

  #run(callId: string): SessionUpdate[] {
    return this.#calls.get(callId) === 'pending' ? this.#going(callId) : [];
  }

  #going(toolCallId: string, content?: ToolCallContent[]): SessionUpdate[] {
    if (!this.#isOpen(toolCallId)) return [];
    this.#calls.set(toolCallId, 'running');
    return [{ sessionUpdate: 'tool_call_update', toolCallId, status: 'in_progress', content }];
  }

  #end({ callId, result, error, dropped, isError = result?.isError }: Ending): SessionUpdate[] {
    if (!this.#isOpen(callId)) return [];
    const cancelled = error && cancelText(error);
    this.#calls.set(callId, 'ended');
    const content = result?.content.length
      ? result.content.map(contentOf)
      : [
          words(
            result
              ? resultText(result)
              : (cancelled ?? error?.message ?? (dropped ? 'Its result is no longer kept.' : '')),
          ),
        ];
    const status = !error && !isError ? 'completed' : 'failed';
    return [
      {
        sessionUpdate: 'tool_call_update',
        toolCallId: callId,
        status,
        content,
        rawOutput: error
          ? { error: cancelled ? { ...error, message: 'Cancelled.' } : error }
          : toJson(result?.structuredContent),
      },
    ];
  }
}
