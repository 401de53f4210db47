import type { CallRecord, CallSummary, ServerClient } from 'capbroker/client';
import { coalesced } from '#protocol';

/** The call whose arguments and result are on show. */
export class Detail {
  call: CallRecord | undefined;
  #watched: Pick<CallSummary, 'sessionId' | 'callId'> | undefined;

  constructor(
    private readonly server: ServerClient,
    private readonly changed: () => void,
  ) {}

  readonly load = coalesced(async () => {
    const watched = this.#watched;
    const call =
      watched &&
      (await this.server
        .session(watched.sessionId)
        .getCall(watched.callId)
        .catch(() => undefined));
    if (watched === this.#watched) this.call = call;
    this.changed();
  });

  watch(sessionId: string, callId: string): void {
    if (this.#isWatching(sessionId, callId)) return;
    this.#watched = { sessionId, callId };
    this.call = undefined;
    void this.load();
  }

  onCall({ sessionId, callId }: CallSummary): void {
    if (this.#isWatching(sessionId, callId)) void this.load();
  }

  #isWatching(sessionId: string, callId: string): boolean {
    return this.#watched?.sessionId === sessionId && this.#watched.callId === callId;
  }
}
