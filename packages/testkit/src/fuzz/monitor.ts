import type { RawFrame } from '#protocol';
import type { Invariant, Violation } from './invariants.js';
import { answerToken, type Model, type ModelTerms } from './model-state.js';

/** What could be seen of a call, from outside, once a step had run its course. */
interface Sighting {
  /** In order: `open N` and `abort N` (0 is the permission prompt), `progress`, `settle OUTCOME` and `reconciled RAN`. */
  readonly effects: readonly string[];
  /** `fresh`: started in this step. `kept`: the same timer as before it. */
  readonly executionTimer: 'fresh' | 'kept' | 'off';
  readonly timerWasRunning: boolean;
  /** Whether frames that the host has sent may be waiting where they cannot be seen. */
  readonly wireLags: boolean;
  /** Whether an answer's write may have finished in this step without being seen to. */
  readonly writeUnseen: boolean;
}

const PREFIX = 'client.capability.'.length;

/** Holds one frame that the host sent against what it owes. */
export function checkFrame(model: Model, { limits }: ModelTerms, frame: RawFrame): Violation | undefined {
  const kind = frame.kind.slice(PREFIX);
  const [owed] = model.owedFrames;
  if (kind === 'credit') {
    model.credit += Number(frame.chunks);
    if (owed === undefined && model.stage !== 'running' && model.stage !== 'closing')
      return { invariant: 'frames', message: 'credit came after release' };
    const ahead = model.result ? model.credit + model.backlog : 0;
    return ahead > limits.streamWindowChunks
      ? { invariant: 'data', message: `a stream may run ${ahead} chunks ahead` }
      : undefined;
  }
  const sent =
    kind === 'interaction_result'
      ? answerToken(frame.interactionId, frame.result)
      : kind === 'reattach'
        ? `${kind} ${frame.interactionId ?? null}`
        : frame.admitted
          ? `${kind} admitted`
          : kind;
  model.owedFrames.shift();
  if (sent === owed) return undefined;
  const invariant =
    kind === 'interaction_result' ? 'answers' : sent.endsWith('admitted') ? 'runs-once' : 'frames';
  return { invariant, message: `the host sent "${sent}" where ${owed ? `"${owed}"` : 'nothing'} was due` };
}

function invariantOf(effect: string): Invariant {
  if (effect.startsWith('settle')) return 'true-account';
  if (effect.startsWith('reconciled')) return 'reconciled';
  return effect === 'progress' ? 'data' : 'forms';
}

function checkEffects(owed: readonly string[], seen: readonly string[]): Violation | undefined {
  for (let at = 0; at < Math.max(owed.length, seen.length); at++) {
    if (owed[at] === seen[at]) continue;
    const invariant = invariantOf(owed[at] ?? seen[at] ?? '');
    return { invariant, message: `expected [${owed.join(', ')}], but saw [${seen.join(', ')}]` };
  }
  return undefined;
}

/** Undefined where what can be seen does not decide it. */
function timerMustRun(model: Model, { wireLags, writeUnseen }: Sighting): boolean | undefined {
  if (model.stage !== 'running') return model.stage === 'checking';
  if (model.open !== null) return false;
  if (!model.result?.stream || model.credit > 0 || model.backlog === 0) return true;
  return wireLags || writeUnseen ? undefined : model.writing;
}

function checkTimer(model: Model, sighting: Sighting): string | undefined {
  const { executionTimer: timer, timerWasRunning, writeUnseen } = sighting;
  const mustRun = timerMustRun(model, sighting);
  if (mustRun === (timer === 'off'))
    return mustRun
      ? 'it is off while the provider is waited for'
      : 'it runs while the provider is not waited for';
  if (timer === 'kept' && model.rearm) return 'it was not started afresh';
  if (timer === 'fresh' && timerWasRunning && !model.rearm && !writeUnseen)
    return 'it was started afresh for no reason';
  return undefined;
}

/** Holds a step's sighting against the model, and readies the model for the next step. */
export function checkStep(model: Model, sighting: Sighting): Violation | undefined {
  const mismatch = checkEffects(model.owedEffects, sighting.effects);
  const timerFault = checkTimer(model, sighting);
  model.owedEffects = [];
  model.rearm = false;
  if (mismatch) return mismatch;
  if (timerFault) return { invariant: 'timer', message: `the execution timer is wrong: ${timerFault}` };
  if (sighting.wireLags) return undefined;
  // Only `release` may wait for another message to ride on.
  const late = model.owedFrames.find((frame) => frame !== 'release');
  if (late) return { invariant: 'frames', message: `the host has not sent "${late}"` };
  const isStarved = model.result?.stream && model.credit === 0 && model.backlog === 0;
  return isStarved
    ? { invariant: 'calls-end', message: 'a stream has no credit, and its consumer has nothing to do' }
    : undefined;
}

/** How a call ended, in the model's spelling. */
export function endingToken({ code, ran, reason }: { code: string; ran: string; reason?: string }): string {
  return reason ? `${code}/${ran}/${reason}` : `${code}/${ran}`;
}
