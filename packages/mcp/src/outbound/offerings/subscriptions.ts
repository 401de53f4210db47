import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { messageOf, onAbort } from '#protocol';
import { offeringsOf, type Update } from '../../offerings/offerings.js';
import { aboutResource } from '../../offerings/subject.js';
import type { Setting } from '../serving.js';
import { type Address, asAsked } from './aliases.js';
import type { Finder } from './finder.js';
import { withoutHopMeta } from './results.js';
import type { Visit } from './visit.js';

export const MOST_SUBSCRIPTIONS = 1_000;

/** The subscriptions of one connection, or of one `subscriptions/listen`. */
export class Subscriptions {
  readonly #held = new Map<string, AbortController>();
  #isClosed = false;

  constructor(
    private readonly setting: Setting,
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
    const { view } = visit;
    const watches = addresses.map(async (address) => {
      const { offeror, uri } = address;
      if (
        !offeror.capabilities.resources?.subscribe &&
        !view.isDenied(offeror, aboutResource(uri, 'subscribe'))
      )
        return false;
      await this.#follow(given, address, visit, until);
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

  /** Subscribes at one server, and then at each that takes its name, as after an edit of the config. */
  async #follow(given: string, address: Address, visit: Visit, until: AbortSignal): Promise<void> {
    const { view, sessionId, options } = visit;
    const { uri } = address;
    let { offeror } = address;
    let tenure = new AbortController();
    const onUpdate = (update: Update) => {
      // The rules may have changed since.
      if (this.#held.get(given)?.signal === until && view.shows(offeror, aboutResource(update.uri)))
        this.send({ ...withoutHopMeta(update), uri: asAsked(update.uri, given, address) });
    };
    const stopFollowing = offeringsOf(this.setting.core).onJoin((next) => {
      if (next.name !== offeror.name || (next.sessionId ?? sessionId) !== sessionId || !visit.isInSession())
        return;
      tenure.abort();
      [offeror, tenure] = [next, new AbortController()];
      const { signal } = tenure;
      const { caller, sharesSession } = options;
      // It may be another program, so the rules judge it afresh. A change in between went unheard.
      next.watch(uri, onUpdate, signal, { sessionId, caller, sharesSession, signal }).then(
        () => onUpdate({ uri }),
        (error) => {
          if (!signal.aborted)
            this.setting.owner.log(
              'warn',
              `${next.name}: a subscription could not be made again: ${messageOf(error)}`,
            );
        },
      );
    });
    const end = () => {
      stopFollowing();
      tenure.abort();
    };
    const unwatch = onAbort(until, end);
    if (until.aborted) end();
    try {
      await offeror.watch(uri, onUpdate, tenure.signal, options);
    } catch (error) {
      unwatch();
      end();
      throw error;
    }
  }
}
