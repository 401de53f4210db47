import { isDeepStrictEqual } from 'node:util';
import type { Permission } from 'capbroker/host';
import type { AnswerRequest, PendingInteraction, PendingPermission, PermissionRequest } from '#contract';
import { idOfRequest } from '#contract';
import { type Answer, checkAnswer, describeIssues, type Issue, onAbort } from '#protocol';
import type { Context } from './context.js';
import { notFound, Refusal } from './refusal.js';
import { type Prompt, unanswered } from './store/prompt-table.js';

interface Waiting<Reply> {
  readonly prompt: Prompt;
  readonly signal: AbortSignal;
  reply(reply: Reply): void;
}

const SURFACE = 'http';

const resolved = (what: string, how: string) => new Refusal('already_resolved', `This ${what} has ${how}.`);

function invalid(issues: readonly Issue[]): Refusal {
  const byField = issues.map(({ path, message }) => ({ field: path?.[0]?.toString(), message }));
  return new Refusal('invalid_answer', `The form is still open: ${describeIssues(issues)}.`, byField);
}

/**
 * The forms and permission requests that wait in sessions. An answer is judged inside the write that stores
 * it, and handed to the host straight after the commit, so the one acknowledged is the one the tool gets.
 */
export class Prompts {
  readonly #forms = new Map<string, Waiting<Answer>>();
  readonly #permissions = new Map<string, Waiting<Permission>>();

  constructor(private readonly context: Context) {}

  askForm(prompt: PendingInteraction, signal: AbortSignal): Promise<Answer> {
    return this.#raise(this.#forms, prompt, signal, { action: 'cancel' });
  }

  askPermission(prompt: PendingPermission, signal: AbortSignal): Promise<Permission> {
    return this.#raise(this.#permissions, prompt, signal, { decision: 'deny', by: 'nobody' });
  }

  /** The host says that a prompt is over. If it is still here, nobody answered it. */
  onClosed(id: string, ending: 'withdrawn' | 'timed_out'): void {
    const prompt = (this.#forms.get(id) ?? this.#permissions.get(id))?.prompt;
    if (!prompt) return;
    this.#forms.delete(id);
    this.#permissions.delete(id);
    this.#record(() => this.context.store.prompts.resolve(prompt, unanswered(prompt, ending)));
  }

  answer(sessionId: string, interactionId: string, request: AnswerRequest): Promise<void> {
    const { writer, prompts } = this.context.store;
    const { approver, surface = SURFACE } = request;
    return writer.request(() => {
      const { record: prompt, resolution } = prompts.get(interactionId) ?? {};
      if (prompt?.sessionId !== sessionId || !('form' in prompt))
        return notFound('interaction', interactionId);
      const checked = checkAnswer(prompt.form.fields, request);
      if (resolution?.type === 'interaction_resolved' && resolution.answer) {
        // As JSON, which is how the first was kept.
        const again = 'answer' in checked && JSON.parse(JSON.stringify(checked.answer));
        if (isDeepStrictEqual(again, JSON.parse(JSON.stringify(resolution.answer)))) return;
        throw resolved('form', 'already been answered differently');
      }
      const waiting = this.#forms.get(interactionId);
      if (resolution || !waiting || waiting.signal.aborted) throw resolved('form', 'been withdrawn');
      if ('issues' in checked) throw invalid(checked.issues);
      const { answer } = checked;
      const { callId, turnId } = prompt;
      const ending = 'answered';
      prompts.resolve(prompt, {
        type: 'interaction_resolved',
        interactionId,
        callId,
        turnId,
        ending,
        answer,
        approver,
        surface,
      });
      this.#replyOnCommit(this.#forms, interactionId, answer);
    });
  }

  async decide(requestId: string, request: PermissionRequest): Promise<void> {
    const { writer, prompts } = this.context.store;
    const { decision, approver, surface = SURFACE } = request;
    const scope = decision === 'allow' ? (request.scope ?? 'once') : undefined;
    await writer.request(() => {
      const { record: prompt, resolution } = prompts.get(requestId) ?? {};
      if (!prompt || 'form' in prompt || (request.sessionId ?? prompt.sessionId) !== prompt.sessionId)
        return notFound('permission', requestId);
      const waiting = this.#permissions.get(requestId);
      if (resolution || !waiting || waiting.signal.aborted) throw resolved('request', 'already been handled');
      const { callId, turnId } = prompt;
      const permission = { decision, scope, approver, surface };
      prompts.resolve(prompt, {
        type: 'permission_resolved',
        requestId,
        callId,
        turnId,
        ending: 'answered',
        ...permission,
      });
      this.#replyOnCommit(this.#permissions, requestId, permission);
    });
    // By the next write the host has made its grant and its audit entry, which the acknowledgement covers too.
    await writer.request(() => {}).catch(() => {});
  }

  #raise<Reply>(
    table: Map<string, Waiting<Reply>>,
    prompt: Prompt,
    signal: AbortSignal,
    ifAborted: Reply,
  ): Promise<Reply> {
    return new Promise((resolve) => {
      if (signal.aborted) return resolve(ifAborted);
      const reply = (given: Reply) => {
        unwatch();
        resolve(given);
      };
      const unwatch = onAbort(signal, () => reply(ifAborted));
      table.set(idOfRequest(prompt), { prompt, signal, reply });
      this.#record(() => this.context.store.prompts.raise(prompt));
    });
  }

  #replyOnCommit<Reply>(table: Map<string, Waiting<Reply>>, id: string, reply: Reply): void {
    this.context.store.writer.afterCommit(() => {
      table.get(id)?.reply(reply);
      table.delete(id);
      this.context.changes.stale('inbox');
    });
  }

  #record(write: () => void): void {
    void this.context.store.writer.record(write).then(() => this.context.changes.stale('inbox'));
  }
}
