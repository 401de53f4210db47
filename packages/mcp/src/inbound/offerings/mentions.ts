import { digestOfJson, RecentMap } from '#host';
import { isRecord } from '#protocol';

const MOST_REMEMBERED = 10_000;

/** Shared by all servers, so that their mentions can be put in order. */
let count = 0;

function uriIn(block: unknown): unknown {
  if (!isRecord(block)) return undefined;
  return isRecord(block.resource) ? block.resource.uri : block.uri;
}

/** The URIs that one server has lately linked to or embedded, for each session. */
export class Mentions {
  readonly #latest = new RecentMap<number>(MOST_REMEMBERED);

  note(blocks: readonly unknown[], sessionId: string | undefined): void {
    for (const uri of blocks.map(uriIn))
      if (typeof uri === 'string') this.#latest.set(digestOfJson([sessionId, uri]), ++count);
  }

  last(uri: string, sessionId: string): number {
    const key = digestOfJson([sessionId, uri]);
    const last = this.#latest.take(key);
    if (last) this.#latest.set(key, last);
    return last ?? 0;
  }
}
