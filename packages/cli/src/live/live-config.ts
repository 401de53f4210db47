import { stat } from 'node:fs/promises';
import type { Host } from 'capbroker/host';
import { coreOf } from '#host';
import type { GatewayOptions, Sight } from '#mcp';
import { type Clock, logTo, messageOf, pause, systemClock, waitAtMost, whenAborted } from '#protocol';
import type { DaemonOptions } from '#session';
import type { AuthenticateCaller } from '#transport';
import { seeing } from '../config/clients.js';
import { type Config, loadConfig, NO_CONFIG } from '../config/load.js';
import { hideFromSandboxes } from '../config/private-files.js';
import { Sources } from '../config/sources.js';
import { placeRules, type StartedHost, type StartHostOptions, startHost, termsOf } from '../config/start.js';
import { Traffic } from '../config/traffic.js';
import { authenticateUsers } from '../config/users.js';
import { changedSettings, faultsOf, needingRestart, newsIn, summaryOf } from './edit.js';
import { vetoOf } from './veto.js';

/** How often the files are looked at. An edit is read once two looks agree, so that a save in two writes is whole. */
const LOOK_MS = 250;

interface LiveOptions extends Omit<StartHostOptions, 'config'> {
  /** The server's own tokens, which no user may have. */
  readonly ownTokens?: readonly (string | undefined)[];
}

/** A config as it was read, and what from. */
interface ReadConfig {
  readonly path: string | undefined;
  readonly config: Config;
  readonly sources: Sources;
}

export async function readConfig(path: string | undefined): Promise<ReadConfig> {
  const sources = new Sources();
  const config = path === undefined ? NO_CONFIG : await sources.record(() => loadConfig(path));
  return { path, config, sources };
}

/** A running host, and all else that a config decides, kept in step with that config's files. */
export class LiveConfig {
  readonly host: Host;
  /** Undefined if there were no users at the start, since a server then takes its clients' word for who they are. */
  readonly authenticate: AuthenticateCaller | undefined;
  /** For the MCP gateway. */
  readonly gateway: Pick<GatewayOptions, 'sight' | 'latecomers' | 'onUnrouted'>;
  onUnrouted: GatewayOptions['onUnrouted'];
  onCutShort: DaemonOptions['onCutShort'];
  config: Config;
  readonly #traffic: Traffic;
  readonly #watchers = new Set<() => void>();
  readonly #frozen = new AbortController();
  #sources: Sources;
  #authenticate: AuthenticateCaller | undefined;
  #sees: Sight['sees'];
  #reloading: Promise<void> = Promise.resolve();
  #wasRefused = false;

  static async start(read: ReadConfig, options: LiveOptions): Promise<LiveConfig> {
    const authenticate = authenticateUsers(read.config.users, options.ownTokens ?? []);
    return new LiveConfig(read, options, await startHost({ ...options, config: read.config }), authenticate);
  }

  private constructor(
    private readonly first: ReadConfig,
    private readonly options: LiveOptions,
    private readonly started: StartedHost,
    authenticate: AuthenticateCaller | undefined,
  ) {
    this.host = started.host;
    this.config = first.config;
    this.#sources = first.sources;
    this.#traffic = new Traffic(this.host);
    this.#authenticate = authenticate;
    this.authenticate = authenticate && ((request) => this.#authenticate?.(request) ?? false);
    this.#sees = seeing(first.config.clients);
    this.#reviewWaiting();
    const onChange = (callback: () => void) => {
      this.#watchers.add(callback);
      return () => void this.#watchers.delete(callback);
    };
    this.gateway = {
      sight: { sees: (tool, viewer) => this.#sees(tool, viewer), onChange },
      latecomers: () => started.fleet.latecomers(),
      onUnrouted: (call) => this.onUnrouted?.(call),
    };
  }

  /** Resolves when the entries have started, or after `ms`. */
  settled(ms: number): Promise<unknown> {
    const { fleet } = this.started;
    return waitAtMost(
      systemClock,
      Promise.race([fleet.settled(), whenAborted(this.#frozen.signal)]),
      ms,
      'startup',
    );
  }

  /** Applies each edit from now on, until `freeze`. */
  async watch(clock: Clock = systemClock): Promise<void> {
    const { signal } = this.#frozen;
    let earlier: string | undefined;
    while (this.first.path !== undefined && !signal.aborted) {
      const changes = this.#sources.changes();
      if (changes !== undefined && changes === earlier) await this.reload({ isAsked: false });
      earlier = changes;
      await pause(clock, LOOK_MS, 'idle', signal);
    }
  }

  /** Reads the config again. It never rejects: a bad one is reported, and nothing of it is applied. */
  reload({ isAsked = true } = {}): Promise<void> {
    this.#reloading = this.#reloading
      .then(() => this.#reload(isAsked))
      .catch((error) => {
        this.#wasRefused = true;
        for (const line of messageOf(error).split('\n')) this.#tell(line);
        this.#tell('the config was not reloaded, and the old one stays.');
      });
    return this.#reloading;
  }

  /** Applies no more edits. */
  freeze(): Promise<void> {
    this.#frozen.abort();
    return this.#reloading;
  }

  async #reload(isAsked: boolean): Promise<void> {
    const {
      path,
      config: { files: [file] = [] },
    } = this.first;
    if (this.#frozen.signal.aborted) return;
    if (path === undefined) return this.#tell('there is no config to reload.');
    const found = file === undefined ? undefined : await stat(file).catch(() => undefined);
    // Even if this reading fails, so that it is tried again at the next edit and no sooner.
    this.#sources = new Sources();
    if (found && !found.isFile() && !found.isDirectory())
      throw new Error(`${path} is a pipe, which can be read only once.`);
    const next = await this.#sources.record(() => loadConfig(path));
    const faults = faultsOf(next, this.config, path);
    if (faults.length > 0) throw new Error(faults.join('\n').replaceAll(' This entry is left out.', ''));
    const authenticate = authenticateUsers(next.users, this.options.ownTokens ?? []);
    await hideFromSandboxes(next, this.options.store);
    if (!this.#frozen.signal.aborted) this.#apply(next, authenticate, isAsked);
  }

  /** Only its first step can throw, so a config is applied whole or not at all. */
  #apply(next: Config, authenticate: AuthenticateCaller | undefined, isAsked: boolean): void {
    const { host, config: old, started } = this;
    coreOf(host, 'A config').setTerms(termsOf(next));
    const reviewRules = placeRules(host, next);
    this.config = next;
    this.#authenticate = authenticate;
    this.#sees = seeing(next.clients);
    this.#reviewWaiting();
    const turnover = started.fleet.follow(next, { traffic: this.#traffic, retry: isAsked });
    for (const line of [
      ...newsIn(next.warnings, old.warnings),
      ...needingRestart(next, old, this.first.config),
    ])
      this.#tell(line);
    const summary = summaryOf(turnover, changedSettings(next, old));
    // Some apps rewrite their files all day.
    if (!summary && !isAsked && !this.#wasRefused) return;
    this.#wasRefused = false;
    for (const callback of [...this.#watchers]) callback();
    this.#tell(`the config was reloaded${summary && `: ${summary}`}.`);
    void started.fleet.settled().then(() => this.#frozen.signal.aborted || reviewRules());
  }

  #reviewWaiting(): void {
    const core = coreOf(this.host, 'A config');
    core.setVeto(vetoOf(core.rulebook(), this.authenticate && this.config.users));
  }

  #tell(line: string): void {
    logTo(this.options.logger)('warn', line);
  }
}
