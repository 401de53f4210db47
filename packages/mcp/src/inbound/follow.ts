import type { OwnerContext } from 'capbroker/host';
import { type CancelTimer, onAbort, waitAtMost, whenAborted } from '#protocol';
import type { Connection } from './connection.js';
import { explain } from './explain.js';
import { HttpTransport } from './http-transport.js';
import { type Listed, listTools } from './list.js';
import { type History, listDueMs, runAfter } from './list-pace.js';
import { SignInRequired } from './sign-in-required.js';
import { keepSubscribed, type StreamWatcher } from './subscription.js';

/** How long the first list waits for a subscription. One that opens later costs a second list. */
const SUBSCRIBE_MS = 1_000;

/** `fetch` rejects with a `TypeError` when there is no HTTP response at all. */
const isUnreachable = (error: unknown): boolean =>
  error instanceof TypeError || (error instanceof Error && isUnreachable(error.cause));

/** Lists one connection's tools whenever that is due, and never twice at a time. */
class Follower implements StreamWatcher {
  #history: History;
  #listedAt = 0;
  /** Also before the first list, which is not made by a timer. */
  #isListing = true;
  #cancel: CancelTimer | undefined;
  #isStreamUnreachable = false;

  constructor(
    private readonly connection: Connection,
    private readonly onList: (tools: Listed[]) => Promise<void>,
    private readonly context: OwnerContext,
    isDeaf: boolean,
  ) {
    this.#history = { run: 0, failures: 0, polls: 0, isAnnounced: false, isDeaf, pages: 0, ttlMs: undefined };
    onAbort(context.signal, () => this.#cancel?.());
  }

  announced(): void {
    const { isAnnounced, run } = this.#history;
    const quietMs = this.#isListing ? 0 : this.context.clock.now() - this.#listedAt;
    if (!isAnnounced) this.#note({ isAnnounced: true, run: runAfter(run, quietMs) });
  }

  /** A change while the stream was closed went unheard. */
  opened(): void {
    this.#isStreamUnreachable = false;
    this.#note({ isDeaf: false, polls: 0 });
    this.announced();
  }

  lost(error?: unknown): void {
    const { client } = this.connection;
    if (!this.#history.isDeaf && client.getServerCapabilities()?.tools?.listChanged)
      this.#note({ isDeaf: true });
    this.#isStreamUnreachable = client.getProtocolEra() === 'modern' && isUnreachable(error);
    if (this.#isStreamUnreachable) this.announced();
  }

  async list(): Promise<void> {
    const { connection, context } = this;
    const { isAnnounced, polls, failures } = this.#history;
    this.#isListing = true;
    this.#note({ isAnnounced: false, polls: isAnnounced || this.#listedAt === 0 ? polls : polls + 1 });
    try {
      const { tools, pages, ttlMs } = await listTools(connection.client, context);
      if (connection.client.transport) await this.onList(tools);
      this.#note({ failures: 0, pages, ttlMs });
    } catch (error) {
      this.#note({ failures: failures + 1 });
      throw error;
    } finally {
      this.#isListing = false;
      this.#listedAt = context.clock.now();
      this.#note({});
    }
  }

  #note(change: Partial<History>): void {
    const { clock, signal } = this.context;
    this.#history = { ...this.#history, ...change };
    this.#cancel?.();
    if (this.#isListing || signal.aborted) return;
    const dueMs = listDueMs(this.#history);
    const leftMs = dueMs - Math.max(0, clock.now() - this.#listedAt);
    // A list that nobody asked for is no reason for the process to stay.
    const purpose = this.#history.isAnnounced ? 'request' : 'probe';
    if (leftMs <= 0) this.#listAgain();
    else if (Number.isFinite(leftMs))
      this.#cancel = clock.scheduleTimeout(() => this.#listAgain(), leftMs, { purpose });
  }

  #listAgain(): void {
    const { connection, context } = this;
    this.list().catch((error) => {
      if (context.signal.aborted || !connection.client.transport) return;
      if (this.#isStreamUnreachable && isUnreachable(error)) connection.stop(explain(error));
      else if (this.#history.failures === 1)
        context.log(
          'warn',
          `its tools could not be listed again, so the last list stands: ${explain(error)}`,
        );
    });
  }
}

/** Resolves once the first try has ended or is overdue. Only a need to sign in fails it. */
async function subscribe({ client }: Connection, follower: Follower, context: OwnerContext): Promise<void> {
  const first = new Promise<unknown>((resolve) => {
    const watcher: StreamWatcher = {
      opened: () => resolve(follower.opened()),
      lost(error) {
        follower.lost(error);
        resolve(error);
      },
    };
    void keepSubscribed(client, { toolsListChanged: true }, watcher, context);
  });
  const outcome = Promise.race([first, whenAborted(context.signal)]);
  const error = (await waitAtMost(context.clock, outcome, SUBSCRIBE_MS, 'handshake')) && (await outcome);
  if (error instanceof SignInRequired) throw error;
}

/**
 * Lists a connection's tools, and again whenever they may have changed, until it ends or `context.signal` aborts.
 * Resolves once `onList` has taken the first list.
 */
export async function followTools(
  connection: Connection,
  onList: (tools: Listed[]) => Promise<void>,
  owner: OwnerContext,
): Promise<void> {
  owner.signal.throwIfAborted();
  const { client } = connection;
  const over = new AbortController();
  const unwatch = onAbort(owner.signal, () => over.abort(owner.signal.reason));
  const end = () => {
    unwatch();
    over.abort(new Error('its connection closed'));
  };
  void connection.ended.then(end);
  const context = { ...owner, signal: over.signal };
  const tools = client.getServerCapabilities()?.tools;
  const isModern = client.getProtocolEra() === 'modern';
  const stream = !isModern && client.transport instanceof HttpTransport ? client.transport.stream : undefined;
  const isDeaf = Boolean(isModern ? tools : tools?.listChanged && stream && !stream.isOpen);
  const follower = new Follower(connection, onList, context, isDeaf);
  client.setNotificationHandler('notifications/tools/list_changed', () => follower.announced());
  if (stream) stream.watcher = follower;
  try {
    if (isModern && tools?.listChanged) await subscribe(connection, follower, context);
    await follower.list();
  } catch (error) {
    end();
    throw error;
  }
}
