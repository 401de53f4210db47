import type { Host } from 'capbroker/host';
import { coreOf } from '#host';
import type { Latecomer } from '#mcp';
import { logTo, messageOf, systemClock } from '#protocol';
import type { LaunchOptions } from './launch.js';
import { Member } from './member.js';
import type { Traffic } from './traffic.js';
import type { Config, Entry } from './types.js';

/** The names of the entries that an edit has touched. */
export type Turnover = Record<'added' | 'changed' | 'removed', string[]>;

/** The entries that run on a host, kept in step with a config. */
export class Fleet {
  readonly #members = new Map<string, Member>();
  /** What is being done under each name. A name has one holder at a time, so these take turns. */
  readonly #turns = new Map<string, Promise<void>>();
  readonly #late = new Map<Member, Latecomer>();

  constructor(
    private readonly host: Host,
    private readonly options: LaunchOptions,
  ) {}

  /** Of each entry that did not start. They have been logged. */
  get problems(): string[] {
    return [...this.#members.values()].flatMap(({ problem }) => problem ?? []);
  }

  get starting(): Entry[] {
    return [...this.#late.keys()].map(({ entry }) => entry);
  }

  latecomers(): Latecomer[] {
    return [...this.#late.values()];
  }

  /** Resolves when all that has been asked for so far has been done, or has failed. */
  settled(): Promise<unknown> {
    return Promise.all(this.#turns.values());
  }

  /** Leaves alone each entry that has not changed. With `retry`, one that did not start counts as changed. */
  follow(
    config: Config,
    { traffic, retry }: { readonly traffic?: Traffic; readonly retry?: boolean } = {},
  ): Turnover {
    const turnover: Turnover = { added: [], changed: [], removed: [] };
    const wanted = new Map(config.entries.map((entry) => [entry.name, entry]));
    for (const name of new Set([...this.#members.keys(), ...wanted.keys()])) {
      const [old, entry] = [this.#members.get(name), wanted.get(name)];
      if (entry && old?.fits(entry, config) && !(retry && old.problem)) {
        old.entry = entry;
        continue;
      }
      const next = entry && new Member(entry, config);
      if (next) this.#members.set(name, next);
      else this.#members.delete(name);
      turnover[old ? (next ? 'changed' : 'removed') : 'added'].push(name);
      this.#inTurn(name, () => this.#replace(name, old, next, traffic));
    }
    return turnover;
  }

  #inTurn(name: string, work: () => Promise<void>): void {
    const turn = (this.#turns.get(name)?.then(work) ?? work())
      .catch((error) => this.#warn(`${name}: ${messageOf(error)}`))
      .then(() => void (this.#turns.get(name) === turn && this.#turns.delete(name)));
    this.#turns.set(name, turn);
  }

  /** An idle entry is stopped before its successor starts, since the two may want the same port or lock. */
  async #replace(name: string, old?: Member, next?: Member, traffic?: Traffic): Promise<void> {
    const calls = old && traffic?.tools(name);
    if (old) coreOf(this.host, 'A config').retire(name);
    const closed = old && Promise.all([calls, traffic?.services(name)]).then(() => old.close());
    if (calls) void closed?.finally(() => this.#inTurn(name, () => this.#retry(next))).catch(() => {});
    const free = calls ? undefined : closed;
    if (!next) return free;
    if (old) next.succeed(old);
    await this.#start(next, free, { isLastTry: !calls });
  }

  /** It may have failed only because the one before it was still there. */
  async #retry(member: Member | undefined): Promise<void> {
    if (member?.problem) await this.#start(member, undefined, { isLastTry: true });
  }

  #start(member: Member, free: Promise<void> | undefined, { isLastTry }: { isLastTry: boolean }) {
    const { host, options } = this;
    const { name } = member.entry;
    // A later edit may pass it over at any wait.
    const isWanted = () => this.#members.get(name) === member;
    const start = async () => {
      await free;
      if (!isWanted()) return;
      await member.start(host, options);
      if (!member.problem) return;
      this.#warn(member.problem);
      const outcome = isLastTry && isWanted() && (await member.fallBack(host, options));
      if (outcome) this.#warn(outcome);
    };
    const arrived = start().finally(() => this.#late.delete(member));
    this.#late.set(member, { name, since: systemClock.now(), arrived });
    return arrived;
  }

  #warn(text: string): void {
    for (const line of text.split('\n')) logTo(this.options.logger)('warn', line);
  }
}
