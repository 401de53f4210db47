import { isDeepStrictEqual } from 'node:util';
import type { CallSummary, Inbox } from 'capbroker/client';
import { mendLink } from './act-link.js';
import { isChangingSessions } from './act-sessions.js';
import { checkAudit, checkFacts, checkGrants, checkWaiting } from './check-consent.js';
import { checkCalls, checkRetainedBytes, checkTurns } from './check-work.js';
import type { Life } from './facts.js';
import { learnOfForm, learnOfPermission } from './learn.js';
import { LOG } from './rules.js';
import type { Stage } from './stage.js';
import { viewOf } from './view.js';

/** How long a store takes to try its disk again. */
const RECOVERY_MS = 1_000;
const ALL = { limit: 1_000 };

async function inspectSession(stage: Stage, life: Life, inbox: Inbox, calls: readonly CallSummary[]) {
  const { model } = stage;
  const { name } = life;
  const client = stage.client('inspector', name);
  const own = <Item extends { sessionId: string }>(items: readonly Item[]) =>
    items.filter(({ sessionId }) => sessionId === name);
  const snapshot = await client.snapshot();
  const view = viewOf(snapshot);
  if (!life.mode.observe(snapshot.config.permissionMode))
    model.fail('kept', `${name} is in the mode ${view.mode}`);
  const listed = {
    interactions: own(inbox.interactions),
    permissions: own(inbox.permissions),
    calls: own(calls)
      .filter(({ state }) => state === 'running')
      .reverse(),
  };
  if (!isDeepStrictEqual({ ...snapshot, ...listed }, snapshot))
    model.fail('events', `the snapshot of ${name} differs from the inbox or the list of calls`);

  for (const reader of [...stage.witnesses, ...stage.readers]) {
    if (reader.session !== name || !reader.keepsUp) continue;
    // One that has had nothing yet does not know where the ids of this session begin.
    if (
      reader.cursor !== snapshot.lastEventId &&
      (reader.cursor > 0 || snapshot.lastEventId > life.firstEventAfter)
    )
      model.fail('events', `${reader.name} is at event ${reader.cursor} of ${snapshot.lastEventId}`);
    if (!isDeepStrictEqual(reader.view, view))
      model.fail('events', `the events of ${reader.name} do not add up to the snapshot`);
  }
  if (life.turns.size > 0) {
    const running = stage.server.puppets.turns.get(name);
    checkTurns(model, life, await client.turns(), running?.turn.signal.aborted ? undefined : running?.facts);
  }
  await checkCalls(model, life, client, own(calls));
  const turnId = own(calls)[0]?.turnId;
  if (turnId === undefined) return;
  const ofTurn = own(calls).flatMap((call) => (call.turnId === turnId ? call.callId : []));
  if (!isDeepStrictEqual((await client.callsOfTurn(turnId)).map(({ callId }) => callId).reverse(), ofTurn))
    model.fail('turns', `turn ${turnId} lists other calls than it made`);
}

async function inspectServer(stage: Stage): Promise<void> {
  const { model, overview } = stage;
  const [inbox, calls] = [await overview.inbox(), await overview.calls(ALL)];
  for (const form of inbox.interactions) learnOfForm(model, form);
  for (const permission of inbox.permissions) learnOfPermission(model, permission);
  const lives = [...model.lives.values()].filter(({ isGone }) => !isGone);
  for (const { sessionId } of [...calls, ...inbox.interactions, ...inbox.permissions])
    if (!lives.some(({ name }) => name === sessionId))
      model.fail('nothing-left', `work of ${sessionId} has outlived it`);
  for (const life of lives) await inspectSession(stage, life, inbox, calls);
  const waiting = new Set([
    ...inbox.interactions.map((one) => one.interactionId),
    ...inbox.permissions.map((one) => one.requestId),
  ]);
  for (const call of model.calls.values()) checkWaiting(model, call, waiting);
  checkRetainedBytes(model);
  const [audit, grants] = [await overview.audit(ALL), await overview.grants()];
  checkAudit(model, audit);
  checkGrants(stage, grants);
  if (!stage.dashboard.isOpen) return;
  const sessions = (await overview.sessions()).map(({ id }) => id).sort();
  const owed = lives.map(({ name }) => name).sort();
  if (!isDeepStrictEqual(sessions, owed) && !isChangingSessions(stage))
    model.fail('kept', `the sessions are [${sessions}], not [${owed}]`);
  const [newest, ...older] = audit.filter(({ sessionId }) => sessionId === 's');
  if (
    newest &&
    !isDeepStrictEqual(
      await overview.audit({ sessionId: 's', before: newest.id, limit: 2 }),
      older.slice(0, 2),
    )
  )
    model.fail('audit', "a page of one session's trail differs from the whole");
  // Changes are gathered for a moment before they are sent.
  for (const timer of model.clock.pending('flush')) if (timer.ms < RECOVERY_MS) model.clock.fire(timer);
  await stage.quiet();
  const providers = await overview.tools();
  stage.dashboard.compare(
    { inbox, audit, grants, providers, ...(!isChangingSessions(stage) && { sessions }) },
    calls,
  );
}

/** A session that has just been made has no events yet, so its snapshot says where its ids begin. */
async function watchNewSessions(stage: Stage): Promise<void> {
  for (const witness of stage.witnesses) {
    const life = stage.model.live(witness.session);
    if (!life || life.deletions > 0) continue;
    const client = stage.overview.session(life.name);
    if (life.firstEventAfter === Infinity) life.firstEventAfter = (await client.snapshot()).lastEventId;
    if (witness.start(client)) await stage.quiet();
  }
}

/** Lets everything come to rest, and then checks all that can be known. */
export async function inspect(stage: Stage): Promise<void> {
  const { model } = stage;
  await mendLink(stage);
  if (stage.isWritable && model.troubledAt.outage === Infinity) {
    await stage.wait(RECOVERY_MS);
    await stage.quiet();
    model.troubledAt.outage = model.moment;
  }
  stage.network.losesReply = false;
  await watchNewSessions(stage);
  model.undecided.clear();
  for (const work of model.atRest.splice(0)) work();
  for (const call of model.calls.values()) checkFacts(model, call);
  // A store that cannot be written is behind, as it says that it may be.
  if (stage.isWritable && !model.violation) await inspectServer(stage);
}

/** With no request waiting, a short log has its latest events, and none from beyond its bound. */
export async function inspectLogs({ model, overview }: Stage): Promise<void> {
  const { log, retain } = model.setup;
  if (log !== 'few' || model.had('restart', 0)) return;
  const most = LOG.few.maxLogEvents;
  for (const { name, isGone, firstEventAfter } of model.lives.values()) {
    const last = isGone ? 0 : (await overview.session(name).snapshot()).lastEventId;
    if (last - most - 1 <= firstEventAfter) continue;
    const hasGap = async (lastEventId: number) => {
      for await (const { type } of overview.session(name).events({ lastEventId }))
        return type === 'sequence_gap';
      return false;
    };
    if (!(await hasGap(last - most - 1))) model.fail('retention', `the log of ${name} is past its bound`);
    if (retain === 'all' && (await hasGap(last - most + 1)))
      model.fail('retention', `the log of ${name} has lost too much`);
  }
}
