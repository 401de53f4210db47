import { asId, type Id, type Message, textOf, withId } from './message.js';

const CANCELLED = 'notifications/cancelled';

/**
 * The server's requests to the app, such as forms. They get ids of their own here, since a server that has restarted
 * counts from the start again, and would take a late yes to an old question as the answer to a new one.
 */
export class Questions {
  readonly #open = new Map<Id, { readonly theirs: Id; readonly stream: object }>();
  #count = 0;

  /** What the app is given for a message that came down `stream`. */
  toApp(message: Message, stream: object): string | undefined {
    const { id, method, params } = message;
    if (method !== undefined && id !== undefined) {
      const ours = ++this.#count;
      this.#open.set(ours, { theirs: id, stream });
      return withId(message, ours).text;
    }
    if (method !== CANCELLED) return message.text;
    const [requestId] = [...this.#open].find(([, { theirs }]) => theirs === asId(params.requestId)) ?? [];
    if (requestId === undefined) return undefined;
    this.#open.delete(requestId);
    return textOf({ method, params: { ...params, requestId } });
  }

  /** What the server is given for the app's answer. Undefined if its question has been withdrawn. */
  toServer(answer: Message): Message | undefined {
    const question = answer.id === undefined ? undefined : this.#open.get(answer.id);
    if (answer.id !== undefined) this.#open.delete(answer.id);
    return question && withId(answer, question.theirs);
  }

  /** Withdraws those of a stream that has ended, and gives what tells the app so. */
  withdraw(stream: object): string[] {
    return [...this.#open].flatMap(([requestId, question]) => {
      if (question.stream !== stream) return [];
      this.#open.delete(requestId);
      return textOf({ method: CANCELLED, params: { requestId, reason: 'Its request has ended.' } });
    });
  }
}
