import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { NetworkError, ServerClient, ServerError, SessionClient } from 'capbroker/client';
import { type Grant, messageOf } from '#protocol';
import { settle } from '../settle.js';
import { Dashboard } from './dashboard.js';
import type { Life } from './facts.js';
import type { Model } from './model.js';
import { Network } from './network.js';
import { Reader } from './reader.js';
import type { Fate, Register } from './register.js';
import { Remote } from './remote.js';
import { type Server, startServer } from './server.js';
import { SESSIONS, type SessionName, type StepOf } from './transcript.js';

/** Nothing here hands work on through more turns of the event loop than this without showing it. */
const QUIET_TICKS = 8;
const SLICE_MS = 500;
const MOST_CLOSING_MS = 60_000;

interface Sending {
  readonly from: string;
  readonly what: string;
  readonly life?: Life;
  readonly lost?: boolean;
  /** The refusals that its own sender judges. */
  readonly expects?: readonly string[];
}

/** Everything that runs in one run: the server of the moment, its files, and the clients. */
export class Stage {
  readonly network: Network;
  readonly overview: ServerClient;
  readonly dashboard: Dashboard;
  /** For each session, one that never stops and one that the steps start and stop. */
  readonly witnesses: readonly Reader[];
  readonly readers: readonly Reader[];
  /** What has been asked for, and has not yet settled. */
  readonly awaited = new Set<{ readonly what: string }>();
  readonly opening = new Set<SessionName>();
  /** Every grant that has been listed, in the order that they first were. */
  readonly grants: { readonly grant: Grant; readonly register: Register<boolean> }[] = [];
  isWritable = true;
  readonly #clients = new Map<string, SessionClient>();
  #boots = 0;

  private constructor(
    readonly model: Model,
    public server: Server,
    readonly remote: Remote | undefined,
    private readonly folder: string | undefined,
  ) {
    this.network = new Network(model);
    this.network.server = server.fetch;
    this.overview = new ServerClient(this.network.options);
    this.dashboard = new Dashboard(model);
    this.witnesses = SESSIONS.map((session) => new Reader(model, `witness ${session}`, session));
    this.readers = SESSIONS.map((session) => new Reader(model, `reader ${session}`, session));
  }

  /** Runs `work` on a new stage, whose files are then removed. */
  static async use(model: Model, work: (stage: Stage) => Promise<void>): Promise<void> {
    const folder = model.hasFile ? mkdtempSync(join(tmpdir(), 'capbroker-fuzz-')) : undefined;
    try {
      const remote = model.setup.durable ? new Remote(model) : undefined;
      const server = await startServer(model, folder && join(folder, '0', 'store.db'), { remote });
      await work(new Stage(model, server, remote, folder));
    } finally {
      if (folder) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  /** The same one each time, so that its runs share their stream. */
  client(name: string, id: SessionName): SessionClient {
    const options = name === 'bob' ? this.network.slowOptions : this.network.options;
    const client = this.#clients.get(name + id) ?? SessionClient.of({ ...options, id });
    this.#clients.set(name + id, client);
    return client;
  }

  /** Keeps track of something that must settle before the run is over. */
  await(what: string, work: Promise<unknown>): void {
    const entry = { what };
    this.awaited.add(entry);
    void work
      .catch((error) => this.model.fail('refusals', `${what} threw: ${messageOf(error)}`))
      .then(() => this.awaited.delete(entry));
  }

  /** Makes a request, and checks that a refusal has a reason. */
  send(sending: Sending, request: () => Promise<unknown>, onFate: (fate: Fate, code?: string) => void): void {
    const { model } = this;
    const { from, what, life, lost = false, expects = [] } = sending;
    const { moment } = model;
    const end = (fate: Fate, code?: string) => {
      model.note('host', from, `${what}: ${code ?? fate}`);
      model.reach(`${what.split(' ')[0]} ${code ?? fate}`);
      onFate(fate, code);
    };
    const onError = (error: unknown) => {
      if (error instanceof NetworkError) return end('unknown');
      if (!(error instanceof ServerError)) throw error;
      const reasons: Record<string, boolean> = {
        store_failed: model.had('outage', moment),
        shutting_down: model.had('restart', moment),
        unknown_session: life !== undefined && (life.isGone || life.doomedAt >= moment),
        unknown_call: life !== undefined && life.doomedAt >= moment,
      };
      if (!reasons[error.code] && !expects.includes(error.code))
        model.fail('refusals', `${what} was refused as ${error.code}: ${error.message}`);
      end('refused', error.code);
    };
    this.network.losesReply = lost;
    const replied = request().then(
      (reply) => (reply === false ? end('refused', 'already_resolved') : end('done')),
      onError,
    );
    this.network.losesReply = false;
    this.await(what, replied);
  }

  /** Resolves once nothing more happens without a step or a timer. */
  async quiet(): Promise<void> {
    for (let [ticks, seen] = [0, -1]; ticks < QUIET_TICKS; ticks++) {
      await settle();
      const now = this.model.activity + this.server.written();
      if (now !== seen) [ticks, seen] = [0, now];
    }
  }

  /** In slices, so that heartbeats are answered. The last timers fire just before it resolves. */
  async wait(ms: number): Promise<void> {
    this.remote?.flow();
    for (let left = ms; left > 0; left -= SLICE_MS) {
      this.model.clock.advance(Math.min(left, SLICE_MS));
      if (left > SLICE_MS) await settle();
    }
  }

  /** Closes the server, and lets as much time pass as that takes. */
  async shutDown(close = this.server.close): Promise<void> {
    let isClosed = false;
    this.#letStreamsEnd();
    const closing = close().finally(() => {
      isClosed = true;
    });
    this.await('closing', closing);
    for (let ms = 0; ms < MOST_CLOSING_MS; ms += SLICE_MS) {
      await this.quiet();
      if (isClosed) return;
      this.model.clock.advance(SLICE_MS);
    }
    this.model.fail('nothing-left', 'the server did not close');
  }

  /** After a crash, the next server has the files as they were at that moment. */
  async restart({ crash, stopping, heard = false, sameHost, back }: StepOf<'restart'>): Promise<void> {
    const { model, network, remote, server, folder = '' } = this;
    const kept = remote && sameHost && !crash ? server : undefined;
    if (crash && remote && stopping !== undefined) {
      this.#letStreamsEnd();
      void server.close();
      for (let tick = 0; tick < stopping; tick++) await settle();
    }
    if (crash) this.#crash(folder, heard);
    await this.shutDown(kept?.closeSessions);
    if (model.violation) return;
    if (remote && !kept) {
      remote.loseHost(heard);
      await settle();
      model.troubledAt.absence = Infinity;
      model.isApart ||= back === 'later';
    }
    const file = join(folder, `${this.#boots}`, 'store.db');
    this.server = await startServer(model, file, { remote, kept, isFirst: back === 'first' });
    this.isWritable = true;
    network.server = this.server.fetch;
  }

  #crash(folder: string, isHeard: boolean): void {
    const { model, network, remote } = this;
    cpSync(join(folder, `${this.#boots}`), join(folder, `${++this.#boots}`), { recursive: true });
    this.server.puppets.isDead = true;
    network.server = undefined;
    network.cut();
    remote?.loseHost(isHeard);
    for (const call of model.calls.values()) {
      if (!remote) call.act = undefined;
      for (const request of [call.permission, ...call.forms]) request.handler = undefined;
    }
  }

  /** A stream that does not end by itself is cut off by the real clock, which a run must not wait for. */
  #letStreamsEnd(): void {
    this.dashboard.close();
    for (const reader of this.readers) reader.resume();
  }
}
