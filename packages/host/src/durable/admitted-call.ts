import { type Reconciliation, restore } from '#broker';
import { errorFor, type Failure, MASK } from '#protocol';
import type { Connection } from '../connection.js';
import { leftOf, RestoredCall } from './restored-call.js';

/** Keeps whether the tool ran and whether it failed, and nothing that it said. */
function withoutText({ ran, result, error }: Reconciliation, tool: string): Reconciliation {
  if (result) return { ran, result: { content: [{ type: 'text', text: MASK }], isError: result.isError } };
  const code = ran === 'yes' ? 'provider_failed' : 'provider_rejected';
  return error ? { ran, error: errorFor(tool, { code, detail: MASK }) } : { ran };
}

/** A call that was admitted. It is never sent again: only the instance that holds it can go on with it. */
export class AdmittedCall extends RestoredCall {
  #hasRival = false;

  begin(): void {
    const { past = { forms: 0 }, promptAgeMs } = this.saved;
    const { interactionTimeoutMs } = this;
    if (!past.isInDoubt) this.giveUpAfter('reattachMs', this.#lose);
    // For the form that is open. Its timer is set at once, and later forms have all their time.
    this.interactionTimeoutMs = leftOf(interactionTimeoutMs, promptAgeMs);
    this.workings.broker.restore(this.invocationId, this, (terms) =>
      restore({ ...terms, isDurable: true, canReconcile: true }, past),
    );
    this.interactionTimeoutMs = interactionTimeoutMs;
  }

  override onPhase(...phase: Parameters<RestoredCall['onPhase']>): void {
    this.stopWaiting();
    super.onPhase(...phase);
  }

  override onReconciled(told: Reconciliation): void {
    const { hadSecrets, definition } = this.saved;
    super.onReconciled(hadSecrets ? withoutText(told, definition.name) : told);
  }

  /** Had its instance held it, it would have been reattached before anyone heard of that instance's tools. */
  review(connections: readonly Connection[]): void {
    const own = connections.find(({ holder }) => holder === this.saved.source.holder);
    if (own && !own.parking.has(this.invocationId))
      this.#lose({
        detail: 'the host stopped while it ran, and its provider no longer has it; see limits.reattachMs',
      });
    else if (!own && !this.#hasRival && connections.some((one) => this.isOwnProvider(one))) {
      // Another process of that provider has found the host. If its own lives, it is close behind.
      const { resumeGraceMs, reattachMs } = this.around.runtime.limits;
      this.#hasRival = true;
      if (resumeGraceMs < reattachMs) this.giveUpAfter('resumeGraceMs', this.#lose);
    }
  }

  readonly #lose = ({ detail }: Pick<Failure, 'detail'>) =>
    this.workings.broker.lose(this.invocationId, detail);
}
