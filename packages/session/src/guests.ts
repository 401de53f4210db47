import { type Caller, SERVER_TOKEN } from '#protocol';
import type { Context } from './context.js';
import { GuestTasks } from './guest-tasks.js';
import type { Sessions } from './sessions.js';

/** Sessions for the clients of another protocol. Each ends with its client, and leaves the record of its calls. */
export class Guests {
  readonly tasks: GuestTasks;

  constructor(
    private readonly sessions: Sessions,
    context: Context,
  ) {
    this.tasks = new GuestTasks(sessions, context);
  }

  open(id: string, caller: Caller = SERVER_TOKEN): Promise<unknown> {
    return this.sessions.open({ id }, caller, true);
  }

  close(id: string): Promise<void> {
    return this.sessions.retire(id);
  }
}
