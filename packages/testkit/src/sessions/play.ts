import { messageOf } from '#protocol';
import type { Verdict } from '../fuzz/subject.js';
import { settle } from '../settle.js';
import { awaitCall, cancelCall, repeatCall, startCall } from './act-calls.js';
import { checkNothingHeld, comeBack, driveLink } from './act-link.js';
import { answerForm, decidePermission, revokeGrant } from './act-replies.js';
import {
  cut,
  deleteSession,
  driveReader,
  openSession,
  redefine,
  restart,
  setMode,
  setWritable,
} from './act-sessions.js';
import { driveTurn, prompt, stopTurn } from './act-turns.js';
import { checkDoubts } from './check-durable.js';
import { inspect, inspectLogs } from './inspect.js';
import type { Model } from './model.js';
import { Stage } from './stage.js';
import type { Step } from './transcript.js';

/** Once faults stop, timeouts end whatever still waits, within this many waits. */
const LAST_WAITS = { count: 12, ms: 3_000 };

/** False if the step is not possible now. */
function act(stage: Stage, step: Step): boolean | Promise<void> {
  switch (step.do) {
    case 'open':
      return openSession(stage, step);
    case 'delete':
      return deleteSession(stage, step);
    case 'mode':
      return setMode(stage, step);
    case 'call':
      return startCall(stage, step);
    case 'repeat':
      return repeatCall(stage, step);
    case 'cancel':
      return cancelCall(stage, step);
    case 'tool': {
      const call = stage.model.calls.get(step.call);
      return (call?.act ?? call?.straggle)?.(step.act, step.size) ?? false;
    }
    case 'link':
      return driveLink(stage, step);
    case 'answer':
      return answerForm(stage, step);
    case 'decide':
      return decidePermission(stage, step);
    case 'revoke':
      return revokeGrant(stage, step);
    case 'redefine':
      return redefine(stage);
    case 'prompt':
      return prompt(stage, step);
    case 'turn':
      return driveTurn(stage, step);
    case 'stop':
      return stopTurn(stage, step);
    case 'reader':
      return driveReader(stage, step);
    case 'dashboard':
      return stage.dashboard.open(stage.overview);
    case 'await':
      return awaitCall(stage, step);
    case 'cut':
      return cut(stage);
    case 'wait':
      return stage.wait(step.ms);
    case 'disk':
      return setWritable(stage, step);
    case 'restart':
      return stage.model.hasFile && restart(stage, step);
  }
}

function describe({ do: name, ...details }: Step): string {
  return [
    name,
    ...Object.entries(details).flatMap(([key, value]) => (value === undefined ? [] : `${key} ${value}`)),
  ].join(', ');
}

async function perform(stage: Stage, step: Step): Promise<boolean> {
  const { model } = stage;
  model.moment++;
  // A session is told from an earlier one of its id by the time of its making.
  model.clock.stall(1);
  const unsay = model.note('caller', 'caller', describe(step));
  const acting = act(stage, step);
  if (acting === false) {
    unsay();
    return false;
  }
  model.weighGrants();
  await acting;
  if (step.ticks === undefined || step.do === 'open' || (step.do === 'restart' && !stage.remote))
    await inspect(stage);
  else for (let tick = 0; tick < step.ticks; tick++) await settle();
  return true;
}

async function finish(stage: Stage): Promise<void> {
  const { model } = stage;
  model.moment++;
  model.note('caller', 'caller', 'the faults stop');
  setWritable(stage, { do: 'disk', writable: true });
  for (const reader of stage.readers) reader.resume();
  comeBack(stage);
  await stage.quiet();
  for (const running of [...stage.server.puppets.turns.values()]) running.end('end_turn');
  const isBusy = () => stage.awaited.size > 0 || stage.server.host.stats().invocations > 0;
  for (let waits = 0; waits === 0 || (waits < LAST_WAITS.count && isBusy()); waits++) {
    await stage.wait(LAST_WAITS.ms);
    await stage.quiet();
  }
  for (const call of model.calls.values()) call.straggle?.('return', 'small');
  await inspect(stage);
  if (stage.remote) checkDoubts(model);
  for (const { what } of stage.awaited) model.fail('calls-end', `${what} never ended`);
  if (isBusy()) model.fail('calls-end', 'the host still has a call');
  if (!model.violation) await inspectLogs(stage);
  if (!model.violation) await checkNothingHeld(stage);
}

async function close(stage: Stage): Promise<void> {
  const { model } = stage;
  model.troubledAt.restart = Infinity;
  await stage.shutDown();
  for (const call of model.calls.values()) (call.act ?? call.straggle)?.('return', 'small');
  void stage.remote?.provider?.close();
  for (const reader of [...stage.witnesses, ...stage.readers]) reader.stop();
  await stage.quiet();
  const timers = model.clock.pending().map(({ purpose }) => purpose);
  if (timers.length > 0) model.fail('nothing-left', `timers are left after the close: ${timers}`);
}

/** Plays the steps that `next` gives, each of which may depend on how things then stand. */
export async function playSteps(
  model: Model,
  next: (stage: Stage) => Iterable<Step>,
): Promise<Verdict & { taken: Step[] }> {
  const taken: Step[] = [];
  await Stage.use(model, async (stage) => {
    try {
      for (const step of next(stage)) {
        taken.push(step);
        if (!(await perform(stage, step))) taken.pop();
        if (model.violation) break;
      }
      if (!model.violation) await finish(stage);
    } catch (error) {
      model.fail('kept', `the server could not be started or read: ${messageOf(error)}`);
    }
    await close(stage);
  });
  return { violation: model.violation, steps: taken.length, taken };
}
