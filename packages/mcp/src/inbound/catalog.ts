import { digestOfJson } from '#host';
import type { Listed } from './list.js';

/** A tool that is nested too deeply to be written out is refused by the host, whatever else it says. */
function digestOf(tool: Listed): string {
  try {
    return digestOfJson(tool);
  } catch {
    return tool.name;
  }
}

/** Later lists add only the tools that earlier ones lack, so a new connection never changes a definition. */
function union([first = [], ...others]: Iterable<readonly Listed[]>): Listed[] {
  const tools = [...first];
  const names = new Set(first.map(({ name }) => name));
  for (const tool of others.flat()) {
    if (!names.has(tool.name)) tools.push(tool);
    names.add(tool.name);
  }
  return tools;
}

/** The tools of a server: those that any of its connections lists, since a session may switch on more in its own. */
export class Catalog {
  /** The digest of each lane's list, oldest lane first. */
  readonly #digests = new Map<number, string>();
  /** One copy of each list. */
  #lists = new Map<string, readonly Listed[]>();
  #published: string | undefined;
  #publishing: Promise<void> = Promise.resolve();
  #last: readonly Listed[] | undefined;

  constructor(private readonly publish: (tools: readonly Listed[] | undefined) => Promise<void>) {}

  set(lane: number, tools: readonly Listed[]): Promise<void> {
    const digest = digestOfJson(tools.map(digestOf));
    this.#digests.set(lane, digest);
    if (!this.#lists.has(digest)) this.#lists.set(digest, tools);
    return this.#refresh();
  }

  /** The last list stands while there is no other. */
  drop(lane: number): void {
    if (this.#digests.delete(lane) && this.#digests.size > 0) this.#refresh().catch(() => {});
  }

  /** A new life is up only once it has published, even if nothing has changed. */
  beginLife(): void {
    this.#published = undefined;
  }

  /** For a life that cannot list. Publishes undefined if none ever has. */
  publishLast(): Promise<void> {
    return this.publish(this.#last);
  }

  #refresh(): Promise<void> {
    const digests = [...new Set(this.#digests.values())];
    this.#lists = new Map(digests.map((digest) => [digest, this.#lists.get(digest) ?? []]));
    if (this.#published === digests.join()) return this.#publishing;
    this.#published = digests.join();
    this.#last = union(this.#lists.values());
    this.#publishing = this.publish(this.#last);
    return this.#publishing;
  }
}
