import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import type { Update } from '../../offerings/offerings.js';
import { aboutResource } from '../../offerings/subject.js';
import { asAsked } from './aliases.js';
import type { Finder } from './finder.js';
import { withoutHopMeta } from './results.js';
import type { Visit } from './visit.js';

export const MOST_SUBSCRIPTIONS = 1_000;

/** The subscriptions of one connection, or of one `subscriptions/listen`. */
export class Subscriptions {
  readonly #held = new Map<string, AbortController>();
  #isClosed = false;

  constructor(
    private readonly finder: Finder,
    private readonly send: (update: Update) => void,
  ) {}

  /** One that is there already is made again, since its session may have ended meanwhile. */
  async add(given: string, visit: Visit): Promise<void> {
    if (this.#isClosed) return;
    const earlier = this.#held.get(given);
    if (!earlier && this.#held.size >= MOST_SUBSCRIPTIONS)
      throw new ProtocolError(
        ProtocolErrorCode.InvalidRequest,
        `A client may have ${MOST_SUBSCRIPTIONS} subscriptions. End one first.`,
      );
    const stop = new AbortController();
    this.#held.set(given, stop);
    try {
      await this.#watch(given, visit, stop.signal);
    } catch (error) {
      if (this.#held.get(given) === stop) this.remove(given);
      throw error;
    } finally {
      earlier?.abort();
    }
  }

  remove(given: string): void {
    this.#held.get(given)?.abort();
    this.#held.delete(given);
  }

  close(): void {
    this.#isClosed = true;
    for (const given of [...this.#held.keys()]) this.remove(given);
  }

  /** Most servers take a subscription to anything, so where nothing says whose a URI is, each is asked. */
  async #watch(given: string, visit: Visit, until: AbortSignal): Promise<void> {
    const addresses = await this.finder.find(given, visit);
    const { view, options } = visit;
    const watches = addresses.map(async (address) => {
      const { offeror, uri } = address;
      if (
        !offeror.capabilities.resources?.subscribe &&
        !view.isDenied(offeror, aboutResource(uri, 'subscribe'))
      )
        return false;
      const onUpdate = (update: Update) => {
        // The rules may have changed since.
        if (this.#held.get(given)?.signal === until && view.shows(offeror, aboutResource(update.uri)))
          this.send({ ...withoutHopMeta(update), uri: asAsked(update.uri, given, address) });
      };
      await offeror.watch(uri, onUpdate, until, options);
      return true;
    });
    const outcomes = await Promise.allSettled(watches);
    if (outcomes.some((one) => one.status === 'fulfilled' && one.value)) return;
    throw (
      outcomes.find((one) => one.status === 'rejected')?.reason ??
      new ProtocolError(
        ProtocolErrorCode.MethodNotFound,
        'The server of this resource takes no subscriptions.',
      )
    );
  }
}
