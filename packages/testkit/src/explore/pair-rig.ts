import { InvocationBroker, type Outcome } from 'capbroker/broker';
import { bytesOf, defaultLimits, type HostFrame, SENT } from '#protocol';
import { type Act, type PairMove, type PairSetting, type Sight, SPARE_CHUNKS } from './pair-model.js';

const PREFIX = 'client.capability.';
const CONNECTION = 'shared';
/** What others hold of the budget. Each chunk is one byte. */
const OTHERS_BYTES = defaultLimits.maxBufferedBytes - SPARE_CHUNKS;
const descriptor = { name: 'tool', inputSchema: { type: 'object' } } as const;

class Watched {
  events: string[] = [];
  chunks = 0;
}

interface Timer {
  fire(): void;
  owner?: Watched;
}

function describeOutcome(outcome: Outcome): string {
  if ('error' in outcome) return outcome.error.code;
  const { content, structuredContent } = outcome.result;
  const [block] = content;
  return `result ${block?.type === 'blob' ? bytesOf(block.data)?.join('') : structuredContent}`;
}

function frameFor(act: Act, call: number, chunks: number): [name: string, fields?: object] {
  switch (act) {
    case 'rejected':
    case 'failed':
    case 'not_begun':
      return [act, { message: 'no' }];
    case 'ask':
      return ['interaction_request', { interactionId: 'form', request: { message: 'Sure?' } }];
    case 'withdraw':
      return ['interaction_withdrawn', { interactionId: 'form' }];
    case 'start':
      return ['result_start', { format: 'stream' }];
    case 'chunk':
      return ['result_chunk', { index: chunks, data: Uint8Array.of(call) }];
    case 'end':
      return ['result_end', { chunkCount: chunks, byteLength: chunks }];
    case 'result':
    case 'stranger':
      return ['result', { result: { content: [], structuredContent: call } }];
    default:
      return [act];
  }
}

/** A real broker with two calls. Its prompts are never answered, so all that it does is done within each move. */
export class PairRig {
  readonly #setting: PairSetting;
  readonly #broker: InvocationBroker;
  readonly #budget = { bufferedBytes: OTHERS_BYTES };
  readonly #calls = [new Watched(), new Watched()];
  #idle: string[] = [];
  /** A timer does not say whose it is, but a call that arms one is always the next to be seen. */
  readonly #unclaimed: Timer[] = [];
  readonly #armed = new Set<Timer>();

  constructor(setting: PairSetting) {
    this.#setting = setting;
    this.#broker = new InvocationBroker({
      senderFor: () => ({ send: (frame) => this.#send(frame) }),
      onRegistrationIdle: ({ registrationId }) => void this.#idle.push(registrationId),
      scheduleTimeout: (fire) => {
        const timer: Timer = { fire };
        this.#armed.add(timer);
        this.#unclaimed.push(timer);
        return () => void this.#armed.delete(timer);
      },
      limits: { maxCallsPerConnection: setting.maxCallsPerConnection, streamWindowChunks: 2 },
      budget: this.#budget,
    });
  }

  make(move: PairMove): void {
    for (const call of this.#calls) call.events = [];
    this.#idle = [];
    if ('call' in move) this.#act(move.act, move.call);
    else if (move.act === 'lose') void this.#broker.releaseConnection(CONNECTION);
    else void this.#broker.close();
  }

  look(): Sight {
    const registrations = [...new Set(this.#setting.registrations)];
    return {
      events: this.#calls.map(({ events }) => events),
      idle: this.#idle.toSorted(),
      held: registrations.filter((registrationId) =>
        this.#broker.holdsRegistration({ connectionId: CONNECTION, registrationId }),
      ),
      size: this.#broker.size,
      bufferedChunks: this.#budget.bufferedBytes - OTHERS_BYTES,
      timers: this.#calls.map((call) => this.#timersOf(call).length),
    };
  }

  #timersOf(call: Watched) {
    return [...this.#armed].filter(({ owner }) => owner === call);
  }

  #see(at: number, event: string): void {
    const owner = this.#calls[at];
    owner?.events.push(event);
    for (const timer of this.#unclaimed.splice(0)) timer.owner = owner;
  }

  #send({ kind, ...fields }: HostFrame): Promise<void> {
    if ('invocationId' in fields) this.#see(Number(fields.invocationId), kind.slice(PREFIX.length));
    return SENT;
  }

  #act(act: Act, at: number): void {
    const call = this.#calls[at];
    if (!call) return;
    if (act === 'invoke') this.#invoke(at);
    else if (act === 'cancel') this.#broker.cancel(String(at), 'cancelled');
    else if (act === 'timer') for (const { fire } of this.#timersOf(call)) fire();
    else {
      const [name, fields] = frameFor(act, at, call.chunks);
      const frame = { kind: PREFIX + name, invocationId: String(at), ...fields };
      this.#broker.accept(act === 'stranger' ? 'another' : CONNECTION, frame);
      if (act === 'chunk' && call.events.includes('credit')) call.chunks++;
    }
  }

  #invoke(at: number): void {
    const admission = this.#setting.admissions[at];
    const prompt = (name: string, signal: AbortSignal) => {
      this.#see(at, name);
      signal.addEventListener('abort', () => this.#see(at, 'prompt aborted'));
      return new Promise<never>(() => {});
    };
    const outcome = this.#broker.invoke({
      invocationId: String(at),
      registration: { connectionId: CONNECTION, registrationId: this.#setting.registrations[at] ?? '' },
      binding: {
        offerId: 'offer',
        hostPathAccess: 'none',
        descriptor: { ...descriptor, readOnly: admission === 'at_once' },
      },
      args: {},
      admit: admission === 'permission' ? ({ signal }) => prompt('prompt', signal) : undefined,
      requestInteraction: (_form, { signal }) => prompt('form', signal),
      onProgress: () => this.#see(at, 'progress'),
      onEnd: (ending) => this.#see(at, describeOutcome(ending)),
    });
    outcome.catch(ignore);
  }
}

function ignore(): void {}
