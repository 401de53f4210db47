import type { Transition } from 'capbroker/broker';
import { ranOf } from '#protocol';
import type { Violation } from '../fuzz/invariants.js';
import { apply } from '../fuzz/model.js';
import { type Input, lingers, type Model, type ModelTerms } from '../fuzz/model-state.js';
import { checkFrame, checkStep, endingToken } from '../fuzz/monitor.js';
import type { Move, Node } from './moves.js';

export interface Advance {
  readonly node: Node;
  readonly violation: Violation | undefined;
  /** How the call settled, if it did in this step. */
  readonly ending: string | undefined;
}

const isFree = ({ stage }: Model) => stage === 'over' || stage === 'draining' || stage === 'parked';

/** A restored call has no connection yet, and `held` gives one to a call that is draining. */
function mustLetGo(before: Model, input: Input | undefined, after: Model): boolean {
  if (input?.type === 'held' && before.stage === 'draining') return true;
  return input?.type !== 'restore' && isFree(after) && !isFree(before);
}

/** Plays the driver's part for one transition, and holds its effects against the model. */
export function advance(
  before: Node,
  terms: ModelTerms,
  move: Pick<Move, 'input' | 'after'>,
  { state, effects }: Transition,
): Advance {
  const model = { ...before.model, owedFrames: [...before.model.owedFrames], owedEffects: [] };
  let { timer, prompts, writes, fed, keeping } = { ...before, ...move.after };
  let fresh = false;
  let violation: Violation | undefined;
  let ending: string | undefined;
  let lettingGo = 0;
  const seen: string[] = [];
  if (move.input) apply(model, terms, move.input);

  for (const effect of effects) {
    if (effect.type === 'deliver_answer') writes = [...writes, effect.form];
    if (effect.type === 'send' || effect.type === 'deliver_answer') {
      violation ??= checkFrame(model, terms, effect.frame);
    } else if (effect.type === 'start_timer' || effect.type === 'stop_timer') {
      timer = effect.type === 'start_timer' ? effect.timer : null;
      fresh = true;
    } else if (effect.type === 'run_admit' || effect.type === 'open_form') {
      const form = effect.type === 'open_form' ? effect.form : 0;
      prompts = [...prompts, form];
      seen.push(`open ${form}`);
    } else if (effect.type === 'resolve' || effect.type === 'resolve_gathered' || effect.type === 'reject') {
      ending =
        effect.type === 'reject' ? endingToken({ ...effect.failure, ran: ranOf(effect.failure) }) : 'result';
      seen.push(`settle ${ending}`);
    }
    if (effect.type === 'abort_prompt') seen.push(`abort ${before.model.forms}`);
    if (effect.type === 'report_progress') seen.push('progress');
    if (effect.type === 'feed_consumer') fed++;
    if (effect.type === 'report_reconciled') seen.push(`reconciled ${effect.frame.ran}`);
    if (effect.type === 'await_kept') keeping++;
    if (effect.type === 'let_go') lettingGo++;
  }

  violation ??= checkStep(model, {
    effects: seen,
    executionTimer: timer !== 'execution' ? 'off' : fresh ? 'fresh' : 'kept',
    timerWasRunning: before.timer === 'execution',
    wireLags: false,
    writeUnseen: false,
  });
  const releases = effects.some(
    (one) => one.type === 'send' && one.frame.kind === 'client.capability.release',
  );
  if (keeping !== model.unkept || (terms.isDurable && releases && (keeping > 0 || model.stage !== 'over')))
    violation ??= { invariant: 'kept', message: 'its release does not wait for its outcome to be on disk' };
  if ((state.phase === 'parked') !== (model.stage === 'parked'))
    violation ??= { invariant: 'true-account', message: 'it was parked at the wrong time' };
  if ((state.phase === 'settled') !== lingers(model))
    violation ??= { invariant: 'released', message: 'it is kept after its end for the wrong time' };
  if (model.owedFrames.length > 0) violation ??= { invariant: 'frames', message: 'release was not sent' };
  if (lettingGo !== Number(mustLetGo(before.model, move.input, model)))
    violation ??= { invariant: 'registrations', message: 'it let go of its connection at the wrong time' };
  if ((timer === 'withdrawal') !== (model.stage === 'closing'))
    violation ??= {
      invariant: 'forms',
      message: 'a closing prompt and the withdrawal timer do not go together',
    };
  if ((timer === 'interaction') !== (model.open !== null))
    violation ??= { invariant: 'forms', message: "an open form and the form's own timer do not go together" };
  return { node: { state, model, timer, prompts, writes, fed, keeping }, violation, ending };
}
