import type * as z from 'zod';
import { describeIssues, isRecord } from '#protocol';
import { appSubject } from './app/subject.js';
import { appTranscriptSchema } from './app/transcript.js';
import { hostSubject } from './host-subject.js';
import type { OwnCode } from './own-code.js';
import type { Recording, Subject } from './subject.js';
import { hostTranscriptSchema } from './transcript.js';

/** A subject, and the shape of its transcripts. */
interface Loaded {
  readonly subject: Subject<Recording>;
  readonly schema: z.ZodType<Recording>;
}

interface Layer {
  /** The `setup.layer` of its transcripts. The host's have none. */
  readonly name: string | undefined;
  /** How many runs it gets in each round, when capbroker itself is fuzzed. */
  readonly share: number;
  load(code: OwnCode): Promise<Loaded>;
}

const HOST: Layer = {
  name: undefined,
  share: 30,
  load: async (code) => ({ subject: hostSubject(code), schema: hostTranscriptSchema }),
};

const APP: Layer = {
  name: 'app',
  share: 12,
  load: async () => ({ subject: appSubject, schema: appTranscriptSchema }),
};

/** Its runs are by far the slowest, and take about half of the time. It is loaded late, since it needs SQLite. */
const SESSIONS: Layer = {
  name: 'sessions',
  share: 6,
  load: async () => (await import('../sessions/subject.js')).sessions,
};

const LAYERS: readonly Layer[] = [HOST, APP, SESSIONS];

/** One round of subjects, each as often as its share. */
export async function roundOf(code: OwnCode): Promise<Subject<Recording>[]> {
  const round: Subject<Recording>[] = [];
  for (const { share, load } of code.tools ? [HOST] : LAYERS) {
    const { subject } = await load(code);
    round.push(...Array.from({ length: share }, () => subject));
  }
  return round;
}

/** Throws a `TypeError` if it is not a transcript. */
export async function readTranscript(given: unknown, code: OwnCode) {
  const name = isRecord(given) && isRecord(given.setup) ? given.setup.layer : undefined;
  const layer = LAYERS.find((one) => one.name === name);
  if (!layer) throw new TypeError(`That is not a transcript: there is no layer ${JSON.stringify(name)}`);
  const { subject, schema } = await layer.load(code);
  const checked = schema.safeParse(given);
  if (!checked.success)
    throw new TypeError(`That is not a transcript: ${describeIssues(checked.error.issues)}`);
  return { subject, transcript: checked.data };
}
