import type { LoggingLevel, LoggingMessageNotification } from '@modelcontextprotocol/server';
import { joinGroup } from '#protocol';

export type LogMessage = LoggingMessageNotification['params'];

/** `any` is what a 2025 client gets until it names a level: whatever its server chooses to send. */
export type Wanted = LoggingLevel | 'any';

/** From the most talkative to the least. */
const LEVELS: readonly Wanted[] = [
  'debug',
  'any',
  'info',
  'notice',
  'warning',
  'error',
  'critical',
  'alert',
  'emergency',
];

export const levelIn = (given: unknown): Wanted | undefined => LEVELS.find((level) => level === given);

const takes = (wanted: Wanted, level: LoggingLevel) =>
  wanted === 'any' || LEVELS.indexOf(level) >= LEVELS.indexOf(wanted);

/** One way to reach a client: its connection, or a request that it has open. */
export interface Ear {
  /** The same for all the ears of one client. */
  readonly client: object;
  level(): Wanted;
  hear(message: LogMessage): void;
}

/** Who listens to the logs of each session. */
export class Logs {
  readonly #ears = new Map<string | undefined, Set<Ear>>();

  /** Returns the function that stops listening. */
  listen(sessionId: string, ear: Ear): () => void {
    return joinGroup(this.#ears, sessionId, ear);
  }

  /** Undefined if nobody listens. */
  wantedBy(sessionId: string | undefined): Wanted | undefined {
    let lowest = LEVELS.length;
    for (const ear of this.#ears.get(sessionId) ?? []) lowest = Math.min(lowest, LEVELS.indexOf(ear.level()));
    return LEVELS[lowest];
  }

  /** Each client hears it once, by its newest ear, so that a call's logs come before its result. */
  tell(sessionId: string | undefined, message: LogMessage): void {
    const ears = [...(this.#ears.get(sessionId) ?? [])].filter((ear) => takes(ear.level(), message.level));
    for (const ear of new Map(ears.map((one) => [one.client, one])).values()) ear.hear(message);
  }
}
