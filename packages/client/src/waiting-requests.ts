import { type Inbox, idOfRequest, type SessionEvent } from '#contract';
import type { PendingRequest } from './open-requests.js';

/** The forms and permission requests that wait in a session, by call, so that no run reads through another's. */
export class WaitingRequests {
  readonly #byCall = new Map<string, Map<string, PendingRequest>>();

  constructor({ permissions, interactions }: Inbox = { interactions: [], permissions: [] }) {
    for (const request of [...permissions, ...interactions]) this.#add(request);
  }

  of(callId: string): Inbox {
    const requests = [...(this.#byCall.get(callId)?.values() ?? [])];
    return {
      interactions: requests.filter((request) => 'form' in request),
      permissions: requests.filter((request) => 'requestId' in request),
    };
  }

  take(event: SessionEvent): void {
    if (event.type === 'interaction_request' || event.type === 'permission_request') this.#add(event);
    else if (event.type === 'interaction_resolved' || event.type === 'permission_resolved') {
      const requests = this.#byCall.get(event.callId);
      if (requests?.delete(idOfRequest(event)) && requests.size === 0) this.#byCall.delete(event.callId);
    }
  }

  #add(request: PendingRequest): void {
    const requests = this.#byCall.get(request.callId) ?? new Map<string, PendingRequest>();
    this.#byCall.set(request.callId, requests.set(idOfRequest(request), request));
  }
}
