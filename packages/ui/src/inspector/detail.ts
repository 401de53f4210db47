import { type CallRecord, type CallSummary, type ServerClient, ServerError } from 'capbroker/client';
import { coalesced, messageOf } from '#protocol';

/** The call whose arguments and result are on show. */
export class Detail {
  call: CallRecord | undefined;
  /** Why the last try to load it failed. What was loaded before stays in view. */
  problem = '';
  #watched: Pick<CallSummary, 'sessionId' | 'callId'> | undefined;

  constructor(
    private readonly server: ServerClient,
    private readonly changed: () => void,
  ) {}

  readonly load = coalesced(async () => {
    const watched = this.#watched;
    if (!watched) return;
    let [call, problem] = [this.call, ''];
    try {
      call = await this.server.session(watched.sessionId).getCall(watched.callId);
    } catch (error) {
      problem = messageOf(error);
      // A server that answers so no longer has the call, or no longer shows it.
      if (error instanceof ServerError && error.status < 500) call = undefined;
    }
    if (watched === this.#watched) Object.assign(this, { call, problem });
    this.changed();
  });

  watch(sessionId: string, callId: string): void {
    if (this.#isWatching(sessionId, callId)) return;
    this.#watched = { sessionId, callId };
    this.call = undefined;
    this.problem = '';
    void this.load();
  }

  onCall({ sessionId, callId }: CallSummary): void {
    if (this.#isWatching(sessionId, callId)) void this.load();
  }

  #isWatching(sessionId: string, callId: string): boolean {
    return this.#watched?.sessionId === sessionId && this.#watched.callId === callId;
  }
}
