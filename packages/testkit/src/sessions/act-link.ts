import { defaultLimits } from '#protocol';
import type { Stage } from './stage.js';
import type { StepOf } from './transcript.js';

/** The provider can find its host again. */
export function comeBack({ model, remote }: Stage): boolean {
  if (!remote || !model.isApart) return false;
  model.isApart = false;
  remote.redial();
  return true;
}

/** Lets through what was stalled, and has the provider join again unless it is kept away. */
export async function mendLink(stage: Stage): Promise<void> {
  const { model, remote } = stage;
  remote?.flow();
  await stage.quiet();
  if (remote?.redial()) await stage.quiet();
  for (const trouble of ['absence', 'desertion'] as const)
    if (!model.isApart && model.troubledAt[trouble] === Infinity) model.troubledAt[trouble] = model.moment;
}

export function driveLink(stage: Stage, { act }: StepOf<'link'>): boolean {
  const { model, remote } = stage;
  if (!remote) return false;
  switch (act) {
    case 'stall':
      return remote.stall('both');
    case 'mute':
      return remote.stall('host');
    case 'deafen':
      return remote.stall('provider');
    case 'cut':
      return remote.cut();
    case 'back':
      return comeBack(stage) || remote.redial();
    case 'leave':
      if (model.isApart) return false;
      model.troubledAt.desertion = Infinity;
      model.troubledAt.absence = Infinity;
      model.isApart = true;
      remote.cut();
      return true;
  }
}

/** A provider whose link ends sets a timer for whatever calls it still has, so that is how to see them. */
export async function checkNothingHeld(stage: Stage): Promise<void> {
  const { model } = stage;
  if (!stage.remote) return;
  // A release may wait a moment for another frame to go with.
  await stage.wait(1_000);
  await stage.quiet();
  driveLink(stage, { do: 'link', act: 'leave' });
  await stage.quiet();
  await stage.wait(defaultLimits.resumeGraceMs + 1_000);
  await stage.quiet();
  if (model.clock.pending('reattach').length > 0)
    model.fail('nothing-left', 'every call has ended, and the provider still holds one');
}
