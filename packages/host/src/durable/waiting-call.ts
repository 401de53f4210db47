import { type Failure, Refused } from '#protocol';
import { type Decision, failureOf } from '../permissions/decision.js';
import { digestOf } from '../permissions/digest.js';
import { verdictOf } from '../permissions/verdict.js';
import type { ToolRoute } from '../registration.js';
import type { Permission } from '../types.js';
import { RestoredCall } from './restored-call.js';

const NOW = Promise.resolve();
const changed = (what: string): Failure => ({
  code: 'capability_lost',
  detail: `the host restarted, and ${what} since the call was made`,
});

/**
 * A call that was not admitted. It is judged afresh, and sent once its provider has the same tool. If a person had been
 * asked, that goes on first, so that their request does not wait for the provider.
 */
export class WaitingCall extends RestoredCall {
  #asked: Decision | undefined;
  #isAskingFirst = false;
  #onRoute: ((route: ToolRoute) => void) | undefined;
  #fail = (_failure: Failure) => {};

  begin(): void {
    const { calls, broker } = this.workings;
    calls.judge.prepare(this, NOW);
    this.locate = (context) =>
      new Promise((resolve, reject) => {
        this.#fail = (failure) => reject(new Refused(failure));
        this.#goOn(context).then(resolve, reject);
      });
    broker.invoke(this).catch(() => {});
  }

  /** A no to its earlier request stands, whatever the rules now say. */
  deny(no: Permission): void {
    const decision = verdictOf(no, this.record);
    this.around.stream.publish(this.record, { type: 'decided', decision });
    this.#fail(failureOf(decision));
  }

  override guardAdmission(asked: Decision | undefined): void {
    if (this.#isAskingFirst) this.#asked = asked;
    else super.guardAdmission(asked);
  }

  review(): void {
    const { calls, directory } = this.workings;
    const { record, saved } = this;
    const route = calls.router.findTool(directory, record.name, record.context);
    if (!('info' in route)) return;
    if (!this.isOwnProvider(route.connection))
      this.#fail(changed("another program has taken its provider's name"));
    else if (digestOf(route.info) !== digestOf(saved.definition)) this.#fail(changed('its tool has changed'));
    else this.#onRoute?.(route);
  }

  async #goOn(context: { readonly signal: AbortSignal }): Promise<void> {
    const { ageMs, promptAgeMs } = this.saved;
    // What its provider holds of it must first be released, which is done once all calls have been restored.
    await NOW;
    if (this.record.decision) return;
    if (ageMs >= (this.around.defaults.deadlineMs ?? Infinity))
      return this.#fail({
        code: 'timed_out',
        detail: 'the call passed its deadlineMs while the host was stopped',
      });
    if (promptAgeMs !== undefined) await this.#askFirst(context);
    if (context.signal.aborted) return;
    await new Promise<void>((resolve) => {
      this.#onRoute = (route) => {
        this.#onRoute = undefined;
        this.stopWaiting();
        this.moveTo(route);
        resolve();
      };
      this.giveUpAfter('reattachMs', this.#fail);
      this.review();
    });
    if (this.#isAskingFirst) super.guardAdmission(undefined);
  }

  async #askFirst(context: { readonly signal: AbortSignal }): Promise<void> {
    const { judge } = this;
    this.#isAskingFirst = true;
    this.judge = undefined;
    await judge?.(context);
    if (this.#asked && !context.signal.aborted) await this.obtainPermission(this.#asked, context.signal);
  }
}
