import { isDeepStrictEqual } from 'node:util';
import type { Host, Joined } from 'capbroker/host';
import { ConnectionError, messageOf } from '#protocol';
import { type LaunchOptions, launch, publishes } from './launch.js';
import type { Config, Entry } from './types.js';

/** All about an entry that is fixed when it starts. */
function launchOf(entry: Entry): object {
  if (entry.kind === 'provider') return entry.target;
  const { where, exclusions, filterTools, asksFirst, ...fixed } = entry;
  return fixed;
}

const tokenHoldersOf = ({ users }: Pick<Config, 'users'>) => users.flatMap(({ variables }) => variables);

const sandboxOf = ({ target }: Entry) => ('sandbox' in target ? target.sandbox : undefined);

/** One entry, from its start until an edit replaces or removes it. */
export class Member {
  /** Why it did not start, with its place. */
  problem: string | undefined;
  /** Each tool that its server has listed, and whether it was published. */
  readonly #listed = new Map<string, boolean>();
  #joined: Promise<Joined | undefined> | undefined;
  /** The last entry of its name that did start, which may be its own. */
  #proven: Entry | undefined;

  /** `entry` gives way to that of each later config which it `fits`. */
  constructor(
    public entry: Entry,
    private readonly config: Pick<Config, 'users'>,
  ) {}

  /** Call it once `old` has started or failed. */
  succeed(old: Member): void {
    this.#proven = old.#proven;
  }

  /** It never rejects. */
  async start(host: Host, options: LaunchOptions): Promise<void> {
    const { entry } = this;
    this.problem = await this.#launch(entry, host, options);
    if (!this.problem) this.#proven = entry;
  }

  /**
   * Starts what ran before the edit, with the tools that the edit allows, and says how that went. It never rejects.
   * A sandbox that the edit asks for is never done without.
   */
  async fallBack(host: Host, options: LaunchOptions): Promise<string | undefined> {
    const [proven, sandbox] = [this.#proven, sandboxOf(this.entry)];
    if (proven?.kind !== this.entry.kind || (sandbox && !isDeepStrictEqual(sandbox, sandboxOf(proven))))
      return undefined;
    const problem = await this.#launch(proven, host, options);
    return problem ?? `${this.entry.where}: it runs as it did before the edit.`;
  }

  /** Whether it is what this entry would start. A program that has inherited a new user's token is not. */
  fits(entry: Entry, config: Pick<Config, 'users'>): boolean {
    const withheld = tokenHoldersOf(this.config);
    return (
      isDeepStrictEqual(launchOf(entry), launchOf(this.entry)) &&
      [...this.#listed].every(([tool, isPublished]) => publishes(entry, tool) === isPublished) &&
      ('url' in entry.target || tokenHoldersOf(config).every((name) => withheld.includes(name)))
    );
  }

  async close(): Promise<void> {
    await (await this.#joined)?.close();
  }

  /** Gives why it did not start. */
  async #launch(entry: Entry, host: Host, options: LaunchOptions): Promise<string | undefined> {
    const admits = (tool: string) => {
      const isPublished = publishes(this.entry, tool);
      this.#listed.set(tool, isPublished);
      return isPublished;
    };
    let problem: string | undefined;
    this.#joined = launch(host, entry, this.config, admits, options).catch((error) => {
      if (!(error instanceof ConnectionError && error.code === 'closed'))
        problem = `${entry.where}: ${messageOf(error)}`;
      return undefined;
    });
    await this.#joined;
    return problem;
  }
}
