import { type CommandOption, readCommandTranscript } from '../foreign/option.js';
import type { Violation } from './invariants.js';
import { checkOwnCode, type OwnCode } from './own-code.js';
import type { Recording, Subject } from './subject.js';
import { readTranscript } from './subjects.js';
import type { TraceEntry } from './trace.js';
import type { Transcript } from './transcript.js';

/** What happened when a transcript was run. */
export interface Replay {
  readonly transcript: Transcript;
  /** The first invariant that broke, if any did. */
  readonly violation: Violation | undefined;
  readonly trace: readonly TraceEntry[];
  readonly steps: number;
}

export async function traced(subject: Subject<Recording>, transcript: Recording): Promise<Replay> {
  const trace: TraceEntry[] = [];
  const { violation, steps } = await subject.play(transcript, trace);
  return { transcript, violation, trace, steps };
}

/** Runs a transcript again, exactly. Rejects with a `TypeError` if it is not one. */
export async function replay(given: unknown, code: OwnCode & CommandOption = {}): Promise<Replay> {
  checkOwnCode(code);
  const { subject, transcript } = readCommandTranscript(given, code) ?? (await readTranscript(given, code));
  return traced(subject, transcript);
}
