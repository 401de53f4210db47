import type { ToolContext } from 'capbroker/provider';
import { CapabilityError } from '#protocol';
import type { ToolRun } from './tool-run.js';
import type { WatchedCall } from './watched-call.js';
import type { World } from './world.js';

/** Notes that a tool has started, which it may do only once and only when admitted. */
export function begin(
  world: World,
  ctx: ToolContext,
  edition: string | undefined,
  make: (call: WatchedCall) => ToolRun & { result: unknown },
): unknown {
  const call = world.calls.get(Number(ctx.toolCallId));
  if (!call) throw new Error('a tool ran for a call that nobody made');
  const which = `call ${call.step.call}`;
  world.trace?.push({ from: call.step.provider, to: call.step.provider, text: `the tool starts (${which})` });
  if (call.run) world.flag('runs-once', `${which}: its tool ran twice`);
  if (!call.admissionArrived || !call.model.committed)
    world.flag('runs-once', `${which}: its tool ran without admission`);
  if (call.edition !== edition)
    world.flag('registrations', `${which}: it began on ${call.edition} and ran on ${edition}`);
  const run = make(call);
  call.run = run;
  return run.result;
}

/** Holds an honest provider's call against the truth: whether its tool ran, and what it gave. */
export function checkTruth(world: World, call: WatchedCall): void {
  const { outcome, run, step } = call;
  if (call.cancelArrived && run && !run.finished && !run.signal.aborted)
    world.flag('calls-end', `call ${step.call}: cancel has arrived, and its tool was not told to stop`);
  if (run?.isAsking && run.signal.aborted)
    world.flag('forms', `call ${step.call}: its tool was told to stop, and still waits for an answer`);
  if (!outcome) return;
  const { ran, code } = outcome instanceof CapabilityError ? outcome : { ran: 'yes', code: 'result' };
  // A tool that refuses has been started, and a fault of a form may end its call first, as one that ran.
  const isUntrue = run?.hasRefused ? code === 'provider_failed' : ran === (run ? 'no' : 'yes');
  if (isUntrue) {
    world.flag(
      'runs-once',
      `call ${step.call}: ${code} says ran: '${ran}', but its tool ${run && !run.hasRefused ? 'ran' : 'did not run'}`,
    );
  }
  if (code === 'protocol_violation' || code === 'unknown_tool') {
    world.flag(
      code === 'unknown_tool' ? 'registrations' : 'frames',
      `call ${step.call}: an honest provider got "${outcome}"`,
    );
  }
  run?.audit();
  checkReconciled(world, call);
}

/** It is checked at every later step too, since a tool that was said not to have run must never start. */
function checkReconciled(world: World, { reconciliation, run, step }: WatchedCall): void {
  if (!reconciliation) return;
  const { ran, result } = reconciliation;
  const truth = run && !run.hasRefused ? 'yes' : 'no';
  if (ran !== truth)
    world.flag(
      'reconciled',
      `call ${step.call}: it was reconciled as ran: '${ran}', where '${truth}' is true`,
    );
  if (result && !run?.returned(result))
    world.flag(
      'reconciled',
      `call ${step.call}: it was reconciled with a result that its tool did not return`,
    );
}
