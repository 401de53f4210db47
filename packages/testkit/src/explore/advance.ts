import type { Transition } from 'capbroker/broker';
import { ranOf } from '#protocol';
import type { Violation } from '../fuzz/invariants.js';
import { apply } from '../fuzz/model.js';
import type { ModelTerms } from '../fuzz/model-state.js';
import { checkFrame, checkStep, endingToken } from '../fuzz/monitor.js';
import type { Move, Node } from './moves.js';

export interface Advance {
  readonly node: Node;
  readonly violation: Violation | undefined;
  /** How the call settled, if it did in this step. */
  readonly ending: string | undefined;
}

/** Plays the driver's part for one transition, and holds its effects against the model. */
export function advance(
  before: Node,
  terms: ModelTerms,
  move: Pick<Move, 'input' | 'after'>,
  { state, effects }: Transition,
): Advance {
  const model = { ...before.model, owedFrames: [...before.model.owedFrames], owedEffects: [] };
  let { timer, prompts, writes, fed } = { ...before, ...move.after };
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
    if (effect.type === 'let_go') lettingGo++;
  }

  violation ??= checkStep(model, {
    effects: seen,
    executionTimer: timer !== 'execution' ? 'off' : fresh ? 'fresh' : 'kept',
    timerWasRunning: before.timer === 'execution',
    wireLags: false,
    writeUnseen: false,
  });
  const isFree = ({ stage }: Node['model']) => Number(stage === 'over' || stage === 'draining');
  if (model.owedFrames.length > 0) violation ??= { invariant: 'frames', message: 'release was not sent' };
  if (lettingGo !== isFree(model) - isFree(before.model))
    violation ??= { invariant: 'registrations', message: 'it let go of its connection at the wrong time' };
  if ((timer === 'withdrawal') !== (model.stage === 'closing'))
    violation ??= {
      invariant: 'forms',
      message: 'a closing prompt and the withdrawal timer do not go together',
    };
  if ((timer === 'interaction') !== (model.open !== null))
    violation ??= { invariant: 'forms', message: "an open form and the form's own timer do not go together" };
  return { node: { state, model, timer, prompts, writes, fed }, violation, ending };
}
