import { describeIssues, isRecord } from '#protocol';
import type { Recording, Subject } from '../fuzz/subject.js';
import type { FuzzCommand } from './launch.js';
import { commandSubject } from './subject.js';
import { commandTranscriptSchema } from './transcript.js';

/** Names a provider in any language to put under test. */
export interface CommandOption {
  /** It is fuzzed in place of capbroker, over its standard input and output. */
  readonly command?: FuzzCommand;
}

type Options = CommandOption & { readonly tools?: unknown };

/** Throws a `TypeError` for a mistake that would otherwise look like the provider's. */
export function commandOf({ command, tools }: Options): FuzzCommand | undefined {
  if (command === undefined) return undefined;
  if (typeof command?.command !== 'string' || command.command === '')
    throw new TypeError("command must name a program, as in { command: 'python3', args: ['fixture.py'] }.");
  if (tools) throw new TypeError('Give either command or tools.');
  const { timeoutMs, startupMs } = command;
  for (const [name, ms] of Object.entries({ timeoutMs, startupMs }))
    if (ms !== undefined && !(ms > 0)) throw new TypeError(`${name} must be a positive number.`);
  return command;
}

/** Undefined if neither is about a command. Throws a `TypeError` if only one is, or the transcript is not valid. */
export function readCommandTranscript(
  given: unknown,
  options: Options,
): { readonly subject: Subject<Recording>; readonly transcript: Recording } | undefined {
  const command = commandOf(options);
  const needsOne = isRecord(given) && isRecord(given.setup) && given.setup.layer === 'command';
  if (!command && !needsOne) return undefined;
  if (!command) throw new TypeError('It was recorded with a command. Give that after "--", or as `command`.');
  if (!needsOne) throw new TypeError('That is not a transcript of a command.');
  const { data, error } = commandTranscriptSchema.safeParse(given);
  if (error) throw new TypeError(`That is not a transcript: ${describeIssues(error.issues)}`);
  return { subject: commandSubject(command), transcript: data };
}
