import type { Call, HostEvents } from 'capbroker/host';
import type { Progress } from '#protocol';
import type { Books } from './books.js';
import type { AppCall } from './call.js';
import { deny, placeOf } from './desk.js';
import { CALL_EVENTS } from './transcript.js';
import { verdictFor } from './verdict.js';
import type { World } from './world.js';

/** What `host.on` has said of one call. */
interface Story {
  readonly view: Call;
  /** The permission request or the id of the form that awaits its resolution. */
  open?: string | undefined;
  readonly reports: Progress[];
  ending?: HostEvents['call_ended'];
}

/** Listens to all that the host says of its calls, and holds it against what happened. */
export class CallEvents {
  readonly #world: World;
  readonly #books: Books;
  readonly #stories = new Map<AppCall, Story>();

  constructor(world: World, books: Books) {
    this.#world = world;
    this.#books = books;
    const { host } = world;
    host.on('call_started', ({ call }) => this.#onStarted(call));
    this.#on('call_phase', (call, { view }, { phase, timer }) => {
      call.isTimed = timer === 'running';
      if (phase === 'dispatched') this.#onDispatched(call, view);
      if (phase === 'admitting' && call.verdict?.decision === 'ask') this.#onAdmitting(call);
    });
    this.#on('call_progress', (_, { reports }, { progress }) => reports.push(progress));
    this.#on('permission_request', (call, story) => this.#turn(call, story, undefined, 'permission'));
    this.#on('permission_resolved', (call, story, event) => {
      this.#turn(call, story, 'permission', undefined);
      this.#onResolved(call, event);
    });
    this.#on('interaction_request', (call, story, { interactionId, form }) => {
      this.#turn(call, story, undefined, interactionId);
      if (placeOf(world, call) && !world.isDeserted) return;
      const question = call.run?.questions.find(({ message }) => message === form.message);
      question?.answers.push({ action: 'decline', reason: 'unattended' });
    });
    this.#on('interaction_resolved', (call, story, { interactionId, answer }) => {
      this.#turn(call, story, interactionId, undefined);
      // What a listener does to its copy must not reach the tool.
      if (answer?.action === 'accept') Object.assign(answer.values, { word: 'edited' });
    });
    this.#on('call_ended', (call, story, event) => {
      this.#turn(call, story, undefined, undefined);
      story.ending = event;
    });
    for (const name of CALL_EVENTS) {
      host.on(name, ({ call }) => world.spring(name, world.callOf(call.args), true));
      host.on(name, () => world.flag('true-account', `a ${name} listener was called after its removal`))();
    }
  }

  /** Once a call has settled, its listeners must have heard the same as its caller. */
  checkEnded(call: AppCall): void {
    const { outcome } = call;
    const story = this.#stories.get(call);
    if (!story || !outcome) return;
    const { call: _, ...heard } = story.ending ?? {};
    const told = (end: object) => ('error' in end ? `${end.error}` : end);
    call.expect('true-account', 'the end that was announced', told(heard), told(outcome));
    call.expect('data', 'the progress that was announced', story.reports, call.reports);
  }

  #on<Name extends (typeof CALL_EVENTS)[number]>(
    name: Name,
    hear: (call: AppCall, story: Story, event: HostEvents[Name]) => unknown,
  ): void {
    this.#world.host.on(name, (event) => {
      const call = this.#world.callOf(event.call.args);
      const story = call && this.#stories.get(call);
      if (call && story && !story.ending) hear(call, story, event);
      else this.#world.flag('true-account', `${name} was announced outside the life of a call`);
    });
  }

  #turn(call: AppCall, story: Story, from: string | undefined, to: string | undefined): void {
    call.expect('forms', 'the request that was announced and not resolved', story.open, from);
    story.open = to;
  }

  #onStarted(view: Call): void {
    const world = this.#world;
    const call = world.callOf(view.args);
    if (!call) return;
    if (call.invocationId) call.flag('true-account', 'it was announced twice');
    const { invocationId, provider, sessionId, turnId, toolCallId, cwd, meta, tool, service } = view;
    const { step } = call;
    this.#stories.set(call, { view, reports: [] });
    Object.assign(call, { invocationId, provider });
    call.slots = call.slots.filter((slot) => slot.startsWith(provider));
    if (call.slots.length === 0) call.flag('registrations', `it was routed to ${provider}`);
    call.isWaiting = provider === 'kept' && world.host.health()[0]?.state === 'restarting';
    const named =
      step.tool === 'work'
        ? { serviceId: step.provider ?? 'shared', version: '1', method: 'work' }
        : undefined;
    // A service is looked for afresh after a restart, and another provider may have it by then.
    if (named && !step.provider && call.isWaiting) call.permit('capability_ambiguous');
    call.expect(
      'data',
      'what was announced',
      [tool, service],
      [named ? `${named.serviceId}.work` : step.tool, named],
    );
    call.expect(
      'data',
      'the context that was announced',
      { sessionId, turnId, toolCallId, cwd, meta },
      call.context,
    );
    const verdict = verdictFor(world.setup, step, provider);
    const { decision, by = 'default', reason } = verdict;
    call.verdict = verdict;
    if (decision !== 'ask' && !named) call.rulings.push({ decision, by, reason });
    if (decision === 'deny') call.permit('denied', { quotes: reason ?? 'policy' });
  }

  #onDispatched(call: AppCall, { definition }: Call): void {
    const { verdict } = call;
    call.edition = definition.description;
    if (verdict?.decision === 'deny') call.flag('permissions', 'it was sent, though it must be denied');
    if (verdict?.consultsPolicy && !call.passed.has('policy'))
      call.flag('permissions', 'it was sent before the policy had spoken');
    if (call.step.tool === 'work') return;
    const { offerId, version, readOnly = false, inputSchema, outputSchema } = definition;
    const due = [
      'default',
      call.provider === 'pool' ? '2' : '0',
      call.step.tool === 'look',
      ['list'],
      call.step.tool === 'typed',
    ];
    const required = Array.isArray(inputSchema.required) ? inputSchema.required.slice(-1) : [];
    call.expect(
      'registrations',
      'its definition',
      [offerId, version, readOnly, required, Boolean(outputSchema)],
      due,
    );
  }

  #onAdmitting(call: AppCall): void {
    const grant = this.#books.covering(call);
    if (grant) {
      const { scope, approver, surface } = grant;
      call.rulings.push({ decision: 'allow', by: 'grant', scope, approver, surface });
      call.pass('permission');
    } else if (this.#world.isDeserted || !placeOf(this.#world, call))
      deny(call, { by: 'nobody', reason: 'unattended' });
  }

  #onResolved(call: AppCall, { ending, decision, approver }: HostEvents['permission_resolved']): void {
    if (ending === 'withdrawn') call.rulings.push({ decision: 'deny', by: 'nobody', reason: ending });
    const ruling = call.rulings.find((one) => (ending === 'answered' ? one.approver : one.reason === ending));
    call.expect(
      'permissions',
      `the ${ending} permission`,
      { decision, approver },
      { decision: ruling?.decision, approver: ruling?.approver },
    );
    if (ruling && ending === 'answered') this.#books.give(call, ruling);
  }
}
