import type { SessionUpdate, ToolCallContent } from '@agentclientprotocol/sdk';
import type { CallRecord, SessionEvent, TurnRecord } from 'capbroker/client';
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

/** What the editor has been told of one turn. It turns events, or records after a gap, into what is still to tell. */
export class Transcript {
  readonly #told = { text: 0, thought: 0 };
  readonly #calls = new Map<string, 'open' | 'ended'>();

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
      case 'call_ended':
        return this.#end(event);
      default:
        return [];
    }
  }

  /** Records do not keep the order between text and calls, so the calls come first. */
  catchUp({ text, thought }: TurnRecord, calls: readonly CallRecord[]): SessionUpdate[] {
    return [
      ...this.#say('thought', thought.slice(this.#told.thought)),
      ...calls.flatMap((call) => [
        ...this.#start(call),
        ...(call.state === 'running' ? [] : this.#end(call)),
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
    this.#calls.set(callId, 'open');
    return [
      {
        sessionUpdate: 'tool_call',
        toolCallId: callId,
        title: tool,
        kind: 'other',
        status: 'pending',
        rawInput: toJson(args),
      },
    ];
  }

  #going(toolCallId: string, content: ToolCallContent[]): SessionUpdate[] {
    return this.#calls.get(toolCallId) === 'open'
      ? [{ sessionUpdate: 'tool_call_update', toolCallId, status: 'in_progress', content }]
      : [];
  }

  #end({ callId, result, error, dropped, isError = result?.isError }: Ending): SessionUpdate[] {
    if (this.#calls.get(callId) !== 'open') return [];
    this.#calls.set(callId, 'ended');
    const content = result?.content.length
      ? result.content.map(contentOf)
      : [
          words(
            result
              ? resultText(result)
              : (error?.message ?? (dropped ? 'Its result is no longer kept.' : '')),
          ),
        ];
    const status = !error && !isError ? 'completed' : 'failed';
    return [
      {
        sessionUpdate: 'tool_call_update',
        toolCallId: callId,
        status,
        content,
        rawOutput: error ? { error } : toJson(result?.structuredContent),
      },
    ];
  }
}
