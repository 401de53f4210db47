import { type SequenceGap, ServerError, type SessionClient, type SessionEvent } from 'capbroker/client';
import { messageOf } from '#protocol';
import { learnOfEvent, learnOfForm, learnOfPermission } from './learn.js';
import type { Model } from './model.js';
import type { SessionName } from './transcript.js';
import { fold, NEW_SESSION, viewOf } from './view.js';

/** A surface that follows one session by its events alone, and keeps its cursor and its view when it stops. */
export class Reader {
  view = NEW_SESSION;
  cursor = 0;
  #isLinked = false;
  #stop: AbortController | undefined;
  #paused: { readonly over: Promise<void>; end(): void } | undefined;

  constructor(
    private readonly model: Model,
    readonly name: string,
    readonly session: SessionName,
  ) {}

  get isReading(): boolean {
    return this.#stop !== undefined;
  }

  /** Whether it must have had every event, once all is at rest. */
  get keepsUp(): boolean {
    return this.isReading && this.#isLinked && !this.#paused;
  }

  start(client: SessionClient): boolean {
    if (this.isReading) return this.resume();
    this.#stop = new AbortController();
    void this.#read(client, this.#stop.signal);
    return true;
  }

  stop(): boolean {
    const { isReading } = this;
    this.#stop?.abort();
    this.#stop = undefined;
    this.#isLinked = false;
    this.resume();
    return isReading;
  }

  /** It takes no event after the next, and its stream stays open. */
  pause(): boolean {
    if (!this.isReading || this.#paused) return false;
    let end = () => {};
    const over = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#paused = { over, end };
    return true;
  }

  resume(): boolean {
    const paused = this.#paused;
    this.#paused = undefined;
    paused?.end();
    return paused !== undefined;
  }

  async #read(client: SessionClient, signal: AbortSignal): Promise<void> {
    const { model, session } = this;
    const life = model.lives.get(session);
    const { moment } = model;
    const onLink = (link: 'up' | 'down') => {
      if (!signal.aborted) this.#isLinked = link === 'up';
    };
    try {
      for await (const event of client.events({ lastEventId: this.cursor, signal, onLink })) {
        if (event.type === 'sequence_gap') this.#takeGap(event);
        else this.#take(event);
        if (this.#paused) await this.#paused.over;
      }
    } catch (error) {
      const isGone = error instanceof ServerError && error.code === 'unknown_session';
      if (!isGone || (life && !life.isGone && life.doomedAt < moment))
        model.fail('events', `${this.name} lost its stream: ${messageOf(error)}`);
    }
    if (!signal.aborted) this.stop();
  }

  #takeGap({ snapshot }: SequenceGap): void {
    const { model, name } = this;
    const { log, retain } = model.setup;
    const life = model.lives.get(this.session);
    model.note('host', name, `a gap, to event ${snapshot.lastEventId}`);
    model.reach('reader gap');
    if (log === 'whole' && retain === 'all' && life?.number === 1 && life.doomedAt < 0)
      model.fail('events', `${name} was told of a gap in a log that has lost nothing`);
    if (snapshot.lastEventId < this.cursor)
      model.fail('events', `${name} was sent back from event ${this.cursor}`);
    for (const form of snapshot.interactions) learnOfForm(model, form);
    for (const permission of snapshot.permissions) learnOfPermission(model, permission);
    this.cursor = snapshot.lastEventId;
    this.view = viewOf(snapshot);
  }

  #take(event: SessionEvent): void {
    const { model, name, cursor } = this;
    const { id, type } = event;
    const call = learnOfEvent(model, this.session, event);
    model.note('host', name, `event ${id}, ${type}${call === undefined ? '' : ` (call ${call})`}`);
    model.reach(`reader ${type}`);
    // What a reader has not taken by the time its session is deleted is gone with it.
    const isAfterLoss = type === 'session_exited' && id > cursor + 1;
    if (cursor > 0 && id !== cursor + 1 && !isAfterLoss)
      model.fail('events', `${name} had event ${id} after ${cursor}, with no gap`);
    const view = isAfterLoss ? this.view : fold(this.view, event);
    if (!view)
      model.fail('events', `event ${id} of ${this.session}, ${type}, does not follow from those before`);
    this.cursor = id;
    this.view = view ?? this.view;
  }
}
