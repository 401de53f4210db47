import { type Caller, SERVER_TOKEN } from '#protocol';
import type { Sessions } from './sessions.js';

/** Sessions for the clients of another protocol. Each ends with its client, and leaves the record of its calls. */
export class Guests {
  constructor(private readonly sessions: Sessions) {}

  open(id: string, caller: Caller = SERVER_TOKEN): Promise<unknown> {
    return this.sessions.open({ id }, caller, true);
  }

  close(id: string): Promise<void> {
    return this.sessions.retire(id);
  }
}
