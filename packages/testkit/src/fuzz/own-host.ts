import type { Call, InteractionContext, Permission } from 'capbroker/host';
import { denies, judge, Rulebook } from '#host';
import { type Answer, checkAnswer, describeIssues, type Form, isRecord, onAbort } from '#protocol';
import { type OwnCode, providerNameOf } from './own-code.js';
import { describeThrow } from './own-run.js';
import type { OwnWork } from './own-work.js';

export type Verdict = 'allow' | 'ask' | 'deny';

/** How long a handler has to answer by itself before it is taken to be waiting for a person. */
const ANSWERING_MS = 1_000;
const GLANCE_MS = 20;

const isVerdict = (given: unknown): given is Verdict =>
  given === 'allow' || given === 'ask' || given === 'deny';

const isPermission = (given: unknown): given is Permission =>
  isRecord(given) && (given.decision === 'allow' || given.decision === 'deny');

/** The app's own rules, policy and handlers, watched. Each method gives undefined where the app has no say. */
export class OwnHost {
  /** The calls whose prompts a handler has yet to answer. */
  readonly unanswered = new Set<string>();
  readonly #provider: string;
  readonly #given: NonNullable<OwnCode['host']>;
  readonly #rules: Rulebook;

  constructor(
    code: OwnCode,
    private readonly work: OwnWork,
    private readonly onBug: (message: string) => void,
  ) {
    this.#provider = providerNameOf(code);
    this.#given = code.host ?? {};
    this.#rules = new Rulebook(this.#given.rules ?? []);
  }

  decide(given: Call): Promise<Verdict> | undefined {
    const { rules, policy } = this.#given;
    if (!rules && !policy) return undefined;
    const call = this.#asKnown(given);
    const finding = this.#rules.find(call.definition, call);
    const consult = async (): Promise<Verdict> => {
      const decision = await this.#watch(`policy, for ${call.tool},`, () => this.#given.policy?.(call));
      if (isVerdict(decision)) return decision;
      this.onBug(
        `policy gave ${JSON.stringify(decision)} for ${call.tool}, and not 'allow', 'ask' or 'deny'`,
      );
      return 'deny';
    };
    const asking = policy && !denies(finding) ? consult() : undefined;
    return Promise.resolve(asking).then(
      (decision) =>
        judge(finding, decision && { decision, by: 'policy' }, 'default', call.definition).decision,
    );
  }

  answer(given: Form, context: InteractionContext): Promise<Answer> | undefined {
    if (!this.#given.onInteraction) return undefined;
    const provider = this.#provider;
    const form = { ...given, requester: { ...given.requester, name: provider, provider } };
    const name = `onInteraction, for ${JSON.stringify(form.message)},`;
    return this.#watch(name, () => this.#given.onInteraction?.(form, context), context).then((answer) => {
      const checked = checkAnswer(form.fields, answer);
      if ('answer' in checked) return checked.answer;
      if (!context.signal.aborted)
        this.onBug(`${name} gave an answer that does not fit: ${describeIssues(checked.issues)}`);
      return { action: 'cancel' };
    });
  }

  permit(given: Call, { signal }: { readonly signal: AbortSignal }): Promise<Permission> | undefined {
    if (!this.#given.onPermission) return undefined;
    const name = `onPermission, for ${given.tool},`;
    const ask = () => this.#given.onPermission?.(this.#asKnown(given), { signal });
    return this.#watch(name, ask, { signal, invocationId: given.invocationId }).then((answer) => {
      if (isPermission(answer)) return answer;
      if (!signal.aborted) this.onBug(`${name} gave neither { decision: 'allow' } nor { decision: 'deny' }`);
      return { decision: 'deny' };
    });
  }

  /** Resolves false if the handlers that have yet to answer are waiting for a person. */
  async awaitAnswer(): Promise<boolean> {
    const { patience } = this.work;
    const hasChanged = await this.work.nextChange(patience.expectsPeople ? GLANCE_MS : ANSWERING_MS);
    patience.expectsPeople ||= !hasChanged;
    return hasChanged;
  }

  #asKnown(call: Call): Call {
    const provider = this.#provider;
    return { ...call, provider, definition: { ...call.definition, provider } };
  }

  /** A handler may wait for as long as its prompt is open. After that it must settle, in either way. */
  async #watch(
    name: string,
    task: () => unknown,
    prompt?: Pick<InteractionContext, 'signal' | 'invocationId'>,
  ): Promise<unknown> {
    const hang = prompt
      ? 'after its signal was aborted, so its prompt stays on screen'
      : 'after it was asked';
    const job = {
      invariant: 'host-bug' as const,
      isBusy: !prompt,
      describeHang: (seconds: number) => `${name} had not settled ${seconds} s ${hang}`,
    };
    const answered = () => prompt && this.unanswered.delete(prompt.invocationId);
    const unwatch =
      prompt &&
      onAbort(prompt.signal, () => {
        job.isBusy = true;
        answered();
      });
    if (prompt) this.unanswered.add(prompt.invocationId);
    this.work.add(job);
    try {
      return await task();
    } catch (error) {
      if (!prompt?.signal.aborted) this.onBug(`${name} ${describeThrow(error)}`);
      return undefined;
    } finally {
      if (!prompt?.signal.aborted) answered();
      unwatch?.();
      job.isBusy = false;
      this.work.changed();
    }
  }
}
