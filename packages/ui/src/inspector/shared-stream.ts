import type { ServerClient } from 'capbroker/client';
import type { Change } from '#contract';
import { randomId } from '#protocol';

const BEAT_MS = 1_000;
const FIRST_BEAT_MS = 150;

interface Listener {
  /** After `up`, anything may have been missed. */
  onLink(link: 'up' | 'down' | 'refused'): void;
  onChange(change: Change): void;
}

type Roll = { type: 'who' } | { type: 'holder'; id: string } | { type: 'left' };
/** `id` is new each time the link changes, so that a repeat can be told from news. */
type Link = { type: 'link'; link: 'up' | 'down'; id: string };

/**
 * The server's changes, over one connection for all tabs, since a browser allows only six to an origin. One tab holds
 * the stream and passes it on to those with the same token. A tab with another token is told to fetch at each beat.
 * The holder is found by asking, as Web Locks are missing on plain http. It needs no timer to answer, so it may be
 * in the background.
 */
export class SharedStream {
  readonly #id = randomId(8);
  readonly #roll = new BroadcastChannel('capbroker.holder');
  readonly #news: BroadcastChannel;
  readonly #stop = new AbortController();
  #timer = setTimeout(() => this.#beat(), FIRST_BEAT_MS);
  #holding: AbortController | undefined;
  #link: Link | undefined;
  /** Since the last beat. */
  #heard = { holder: false, news: false };

  constructor(
    private readonly server: ServerClient,
    token: string,
    private readonly listener: Listener,
  ) {
    this.#news = new BroadcastChannel(`capbroker.news:${token}`);
    this.#roll.onmessage = ({ data }: MessageEvent<Roll>) => this.#onRoll(data);
    this.#news.onmessage = ({ data }: MessageEvent<Link | Change>) => {
      this.#heard.news = true;
      if (!this.#holding) this.#take(data);
    };
    addEventListener('pagehide', () => this.#leave(), { signal: this.#stop.signal });
    this.#say({ type: 'who' });
  }

  stop(): void {
    this.#leave();
    this.#stop.abort();
    clearTimeout(this.#timer);
    this.#roll.close();
    this.#news.close();
  }

  #say(message: Roll): void {
    this.#roll.postMessage(message);
  }

  #beat(): void {
    this.#timer = setTimeout(() => this.#beat(), BEAT_MS);
    const { holder, news } = this.#heard;
    this.#heard = { holder: false, news: false };
    // A holder asks too, which is how two of them find each other.
    this.#say({ type: 'who' });
    if (this.#holding) return;
    if (!holder) void this.#hold();
    else if (!news) this.#take({ type: 'link', link: 'up', id: randomId(8) });
  }

  #onRoll(message: Roll): void {
    if (message.type === 'holder') {
      this.#heard.holder = true;
      if (message.id < this.#id) this.#release();
    } else if (this.#holding) {
      this.#say({ type: 'holder', id: this.#id });
      if (this.#link) this.#news.postMessage(this.#link);
    } else if (message.type === 'left') void this.#hold();
  }

  async #hold(): Promise<void> {
    this.#holding = new AbortController();
    this.#link = undefined;
    const { signal } = this.#holding;
    this.#say({ type: 'holder', id: this.#id });
    const share = (news: Link | Change) => {
      if (signal.aborted) return;
      this.#news.postMessage(news);
      this.#take(news);
    };
    const onLink = (link: Link['link']) => share({ type: 'link', link, id: randomId(8) });
    try {
      for await (const change of this.server.changes({ signal, reconnectMs: Infinity, onLink }))
        share(change);
    } catch {
      this.listener.onLink('refused');
    }
  }

  #release(): void {
    this.#holding?.abort();
    this.#holding = undefined;
  }

  #leave(): void {
    if (this.#holding) this.#say({ type: 'left' });
    this.#release();
  }

  #take(news: Link | Change): void {
    if (news.type !== 'link') this.listener.onChange(news);
    else if (news.id !== this.#link?.id) {
      this.#link = news;
      this.listener.onLink(news.link);
    }
  }
}
