import { SessionClient } from 'capbroker/client';
import type { PermissionMode } from '#protocol';
import type { Life } from './facts.js';
import { RETRY_MS } from './network.js';
import { Register } from './register.js';
import type { Stage } from './stage.js';
import { type SessionName, type StepOf, TOOLS } from './transcript.js';

function begin(stage: Stage, name: SessionName): void {
  const { model } = stage;
  const life: Life = {
    name,
    number: (model.lives.get(name)?.number ?? 0) + 1,
    firstEventAfter: Infinity,
    mode: new Register<PermissionMode>('default'),
    owners: new Map(),
    records: new Map(),
    turns: new Map(),
    doomedAt: -1,
    deletions: 0,
    isGone: false,
  };
  model.lives.set(name, life);
}

export function openSession(stage: Stage, { session }: StepOf<'open'>): boolean {
  const { model, opening } = stage;
  if (opening.has(session)) return false;
  const request = async () => {
    const client = await SessionClient.createOrAttach({ ...stage.network.options, id: session });
    const life = model.live(session);
    if (client.attached !== (life !== undefined) && !life?.deletions)
      model.fail('kept', `session ${session} ${life ? 'had been forgotten' : 'was still there'}`);
    if (!client.attached) begin(stage, session);
  };
  opening.add(session);
  stage.send({ from: 'ann', what: `open ${session}`, life: model.lives.get(session) }, request, () =>
    opening.delete(session),
  );
  return true;
}

export function deleteSession(stage: Stage, { session, client: from }: StepOf<'delete'>): boolean {
  const { model } = stage;
  const life = model.live(session);
  if (!life || stage.opening.has(session)) return false;
  const ends = TOOLS.flatMap((tool) =>
    [0, 1].map((edition) => model.grant(tool, edition, life).begin(false)),
  );
  life.deletions++;
  life.doomedAt = Infinity;
  const end = (isDeleted: boolean) => {
    life.isGone ||= isDeleted;
    if (--life.deletions === 0 && !life.isGone) life.doomedAt = model.moment;
    // Its work is stopped and its grants go before the store is asked, so a refusal undoes neither.
    for (const endGrant of ends) endGrant(isDeleted ? 'done' : 'unknown');
  };
  stage.send(
    { from, what: `delete ${session}`, life },
    () => stage.client(from, session).delete(),
    (fate) => end(fate === 'done'),
  );
  return true;
}

export function setMode(stage: Stage, { session, client: from, mode }: StepOf<'mode'>): boolean {
  const life = stage.model.live(session);
  if (!life || stage.opening.has(session)) return false;
  const end = life.mode.begin(mode);
  stage.send(
    { from, what: `mode ${mode}`, life },
    () => stage.client(from, session).setPermissionMode(mode),
    (fate) => (fate === 'unknown' ? stage.model.atRest.push(() => end(fate)) : end(fate)),
  );
  return true;
}

export function redefine(stage: Stage): boolean {
  const { model, server, remote } = stage;
  const { provider, puppets } = remote ?? server;
  model.edition = 1 - model.edition;
  model.troubledAt.redefinition = model.moment;
  // It is refused only if the server stops first.
  void provider?.setTools(puppets.tools()).catch(() => {});
  return true;
}

export function driveReader(stage: Stage, { session, act }: StepOf<'reader'>): boolean {
  const reader = stage.readers.find((one) => one.session === session);
  if (!reader || act !== 'start') return reader?.[act === 'stop' ? 'stop' : 'pause']() ?? false;
  return stage.model.live(session) !== undefined && reader.start(stage.overview.session(session));
}

/** Whether the model would lose track of which sessions there are if a reply were lost now. */
export const isChangingSessions = ({ model, opening }: Stage): boolean =>
  opening.size > 0 || [...model.lives.values()].some(({ deletions }) => deletions > 0);

export function cut(stage: Stage): boolean {
  if (isChangingSessions(stage)) return false;
  stage.model.troubledAt.network = stage.model.moment;
  stage.network.cut();
  return true;
}

export function setWritable(stage: Stage, { writable, full }: StepOf<'disk'>): boolean {
  if (stage.isWritable === writable) return false;
  stage.isWritable = writable;
  stage.server.setDisk(writable ? 'sound' : full ? 'full' : 'read-only');
  // It is over only once the store has had its time to try again.
  stage.model.troubledAt.outage = Infinity;
  return true;
}

export async function restart(stage: Stage, step: StepOf<'restart'>): Promise<void> {
  const { model } = stage;
  const wasInOutage = model.had('outage', model.moment);
  model.troubledAt.restart = Infinity;
  await stage.restart(step);
  model.troubledAt.restart = model.moment;
  if (wasInOutage) {
    model.lostWritesAt = model.moment;
    // What waited in memory for the disk is gone.
    for (const grant of model.grants.values()) for (const held of [true, false]) grant.begin(held)('unknown');
  }
  await stage.wait(RETRY_MS);
}
