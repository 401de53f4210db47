import type { Host, Joined, OwnerContext } from 'capbroker/host';
import { type Birth, type Core, coreOf, type Life, provenanceOfProgram } from '#host';
import { ConnectionError, type Log, randomId } from '#protocol';
import { keepPrivate } from '#transport';
import { offeringsOf } from '../offerings/offerings.js';
import { Carrier } from './carrier.js';
import { Catalog } from './catalog.js';
import { dialerOf } from './dial.js';
import { Hearing } from './offerings/hearing.js';
import { ServerOfferor } from './offerings/offeror.js';
import { ErrandService } from './offerings/service.js';
import { type ConnectMcpOptions, checkOptions, isRemote } from './options.js';
import { Boarding } from './pool/boarding.js';
import { laneOpener } from './pool/open-lane.js';
import { Pool } from './pool/pool.js';
import { Publisher } from './publisher.js';
import { SignInRequired } from './sign-in-required.js';
import { toolsFor } from './tools.js';

/** What stands between the host and one MCP server, across that server's lives. */
class Bridge {
  readonly gate: Boarding;
  readonly offeror: ServerOfferor;
  readonly #hearing: Hearing;
  readonly #publisher: Publisher;
  readonly #catalog: Catalog;
  readonly #pool: Pool;

  constructor(core: Core, options: ConnectMcpOptions, context: OwnerContext) {
    const dialer = dialerOf(options, context);
    const service = new ErrandService(core);
    const hearing = new Hearing(offeringsOf(core), (lane) => this.#pool.ownerOf(lane), context);
    this.#hearing = hearing;
    this.#publisher = new Publisher(options.name, [service]);
    this.#catalog = new Catalog((listed) =>
      this.#publisher.publish(toolsFor(listed, carrier, options, core)),
    );
    const openLane = laneOpener(
      dialer,
      this.#catalog,
      options.hostPathAccess === 'cwd',
      (lane) => hearing.onOpen(lane),
      context,
    );
    this.#pool = new Pool(options, openLane, context);
    const unit = isRemote(options) ? 'session' : 'process';
    this.gate = new Boarding(
      this.#pool,
      `a ${unit} of its MCP server to start or to come free; see maxConnections`,
      (sessionId) => this.offeror.watches.endSession(sessionId),
    );
    const carrier = new Carrier(this.gate, dialer, hearing, context);
    const parts = { pool: this.#pool, carrier, service, hearing };
    this.offeror = new ServerOfferor(options.name, options.sessionId, parts, context);
  }

  /** One life of the server. Its tools are listed while it lasts, so a call between lives waits before admission. */
  async live(birth: Birth): Promise<Life> {
    let end = (_how: string) => {};
    const ended = new Promise<string>((resolve) => {
      end = resolve;
    }).then(async (how) => {
      await this.#pool.emptied();
      // A list that was still on its way would bring the server up again.
      await this.#publisher.settled;
      return how;
    });
    const onLost = (how: string) => {
      birth.down(how);
      end(how);
    };
    this.#publisher.join = birth.join;
    this.#catalog.beginLife();
    this.#hearing.beginLife();
    await this.#pool.begin(birth.signal, onLost).catch((error) => {
      if (!(error instanceof SignInRequired)) throw error;
      birth.log('warn', error.message);
      return this.#catalog.publishLast();
    });
    return { ended, stop: () => void this.close() };
  }

  /** Its calls are cancelled first, so that the server hears of that. */
  async close(): Promise<void> {
    this.offeror.watches.close();
    await this.#publisher.close();
    await this.#pool.close();
  }
}

async function start(core: Core, options: ConnectMcpOptions, owner: OwnerContext): Promise<Joined> {
  const { name, sessionId, timeoutMs, startupMs = owner.limits.startupMs } = options;
  const log: Log = (level, message) => owner.log(level, `${name}: ${message}`);
  const { tokenFile } = (isRemote(options) && options.oauth) || {};
  if (tokenFile) await keepPrivate(tokenFile);
  const bridge = new Bridge(core, options, { ...owner, log, limits: { ...owner.limits, startupMs } });
  const begin = (birth: Birth) =>
    bridge.live(birth).catch((cause) => {
      birth.signal.throwIfAborted();
      const why = cause instanceof Error ? cause.message : cause;
      throw new ConnectionError('start_failed', `MCP server "${name}" did not start: ${why}`, { cause });
    });
  try {
    const provenance = isRemote(options) ? `url:${options.url}` : provenanceOfProgram(options, sessionId);
    const charge = {
      name,
      sessionId,
      credential: `app:${randomId(16)}`,
      provenance,
      gate: bridge.gate,
      timeoutMs,
    };
    const kept = await core.keep(charge, begin, owner.signal);
    const withdraw = offeringsOf(core).add(bridge.offeror);
    const close = () => {
      withdraw();
      return kept.close().then(() => bridge.close());
    };
    return { name, close };
  } catch (error) {
    await bridge.close();
    throw error;
  }
}

/**
 * Publishes an MCP server's tools as a provider, and restarts or redials the server whenever it is lost.
 * Resolves once they are callable. Closing the host closes it too.
 */
export async function connectMcp(host: Host, options: ConnectMcpOptions): Promise<Joined> {
  checkOptions(options);
  const core = coreOf(host, 'connectMcp');
  return host.own((owner) => start(core, options, owner));
}
