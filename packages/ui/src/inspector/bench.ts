import { type ServerClient, ServerError, type SessionClient } from 'capbroker/client';
import type { ToolRecord } from '#contract';
import { inert, isRecord, messageOf } from '#protocol';

export const qualified = ({ provider, name }: Pick<ToolRecord, 'provider' | 'name'>) => `${provider}/${name}`;

/** What is said under the Call button. */
interface Notice {
  readonly kind: 'sending' | 'failure' | 'filled';
  readonly text: string;
}

/** What the bench needs of the page's store. */
interface Surroundings {
  readonly server: ServerClient;
  readonly tools: readonly ToolRecord[];
  problem: string;
  openOwnSession(): Promise<SessionClient>;
  changed(): void;
}

/** The tool that a person is trying, and how their last try went. */
export class Bench {
  name: string | undefined;
  /** As it was last published, so that its form outlasts its provider. */
  tool: ToolRecord | undefined;
  notice: Notice | undefined;
  /** Grows each time the form is to be filled from an earlier call. */
  fills = 0;
  #repeated: Record<string, unknown> | undefined;

  constructor(private readonly store: Surroundings) {}

  /** With none wanted the last one stays, so that a change in the list never swaps the form under a hand. */
  choose(wanted: string | null): void {
    const { tools } = this.store;
    const name = wanted ?? this.name ?? (tools[0] && qualified(tools[0]));
    if (name !== this.name) this.tool = this.notice = this.#repeated = undefined;
    this.name = name;
    this.tool = tools.find((one) => qualified(one) === name) ?? this.tool;
  }

  /** Given once, since from then on the form has what was typed over it. */
  takeRepeated(): Record<string, unknown> | undefined {
    const repeated = this.#repeated;
    this.#repeated = undefined;
    return repeated;
  }

  async fillFrom(sessionId: string, callId: string): Promise<void> {
    const { name } = this;
    try {
      const call = await this.store.server.session(sessionId).getCall(callId);
      if (call.dropped || !isRecord(call.args)) throw new Error('Its arguments are no longer kept.');
      if (name !== this.name) return;
      this.#repeated = call.args;
      this.fills++;
      this.#tell(name, { kind: 'filled', text: 'Filled in from an earlier call.' });
    } catch (error) {
      this.#tell(name, { kind: 'failure', text: `That call cannot be repeated. ${messageOf(error)}` });
    }
  }

  /** Gives the call's id, if it is known to have started. */
  async call(name: string, args: object): Promise<string | undefined> {
    this.#tell(name, { kind: 'sending', text: 'Sending…' });
    let isSent = false;
    try {
      const session = await this.store.openOwnSession();
      isSent = true;
      const { callId } = await session.call(name, args);
      this.#tell(name, undefined);
      return callId;
    } catch (error) {
      const mayHaveStarted = isSent && !(error instanceof ServerError && error.status < 500);
      const account = mayHaveStarted
        ? 'The call may have started: look in the Timeline before calling again.'
        : 'The call was not made.';
      const text = `${account} ${messageOf(error)}`;
      if (name !== this.name) this.store.problem = `${inert(name)}: ${text}`;
      this.#tell(name, { kind: 'failure', text });
      return undefined;
    }
  }

  #tell(name: string | undefined, notice: Notice | undefined): void {
    if (name === this.name) this.notice = notice;
    this.store.changed();
  }
}
