import { connectProvider, type Provider, type Service, type Tool } from 'capbroker/provider';
import type { Birth } from '#host';
import { ConnectionError } from '#protocol';
import { channelPair } from '#transport';

type Link = Awaited<ReturnType<Birth['join']>>;

/**
 * The provider that stands for an MCP server. It outlasts each life of that server, so that one process's crash
 * ends no call that runs on another. It joins the host with its first list, since a list is what makes it up.
 */
export class Publisher {
  /** Resolves once every list that it has been given has reached the host, or failed to. */
  settled: Promise<unknown> = Promise.resolve();
  /** The way in of the present life. */
  join: Birth['join'] | undefined;
  #joined: { readonly link: Link; readonly provider: Provider } | undefined;
  #isClosed = false;

  constructor(
    private readonly name: string,
    private readonly services: readonly Service[],
  ) {}

  publish(tools: readonly Tool[]): Promise<void> {
    const send = async () => {
      const { join } = this;
      if (this.#isClosed || !join) throw new Error('it was closed');
      if (this.#joined) return void (await this.#joined.provider.setTools(tools));
      const [channel, theirs] = channelPair();
      const [link, provider] = await Promise.all([
        join(theirs),
        connectProvider({ name: this.name, channel, tools, services: this.services }),
      ]);
      this.#joined = { link, provider };
    };
    const sent = this.settled.then(send);
    this.settled = sent.catch(() => {});
    return sent;
  }

  /** Its calls in flight are settled first. */
  async close(): Promise<void> {
    this.#isClosed = true;
    if (!this.#joined) await this.settled;
    const { link, provider } = this.#joined ?? {};
    await Promise.all([
      link?.close(new ConnectionError('closed', 'the host closed this provider')),
      provider?.close(),
    ]);
  }
}
