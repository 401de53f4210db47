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

/** One entry, from its start until an edit replaces or removes it. */
export class Member {
  /** Why it did not start, with its place. */
  problem: string | undefined;
  /** Each tool that its server has listed, and whether it was published. */
  readonly #listed = new Map<string, boolean>();
  #joined: Promise<Joined | undefined> | undefined;

  /** `entry` gives way to that of each later config which it `fits`. */
  constructor(
    public entry: Entry,
    private readonly config: Pick<Config, 'users'>,
  ) {}

  /** It never rejects. */
  start(host: Host, options: LaunchOptions): Promise<unknown> {
    const admits = (tool: string) => {
      const isPublished = publishes(this.entry, tool);
      this.#listed.set(tool, isPublished);
      return isPublished;
    };
    this.#joined = launch(host, this.entry, this.config, admits, options).catch((error) => {
      if (!(error instanceof ConnectionError && error.code === 'closed'))
        this.problem = `${this.entry.where}: ${messageOf(error)}`;
      return undefined;
    });
    return this.#joined;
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
}
