import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { isRecord, type RawFrame, type ToolResult } from '#protocol';
import type { CallRecord, Outcome } from './call-record.js';
import type { DifficultHost } from './difficult-host.js';
import { Breach, type RuleId } from './rules.js';
import { show } from './show.js';

export interface Check {
  /** The rule that fails if `run` throws a `Breach` that names none. */
  readonly rule: RuleId;
  /** Rules that are judged frame by frame, and that this check gives the provider a chance to break. */
  readonly exercises?: readonly RuleId[];
  /** It is skipped if one of these has failed, since it would blame the same fault on another rule. */
  readonly relies?: readonly RuleId[];
  /** Nothing else can be checked if it fails. */
  readonly vital?: boolean;
  run(host: DifficultHost): Promise<void>;
}

/** Further fields of a `call` frame. */
type Fields = Record<string, unknown>;

/** How long a provider is given to do something that it must not. */
const TEMPTATION_MS = 40;
const POLL_MS = 10;

/** Gives the provider a moment to do what it must not. */
export const linger = () => sleep(TEMPTATION_MS);

/** Adds to a failure of `step` what was unusual about it. */
export async function during<Result>(oddity: string, step: Promise<Result>): Promise<Result> {
  try {
    return await step;
  } catch (error) {
    throw error instanceof Breach ? new Breach(`with ${oddity}: ${error.message}`, error.rule) : error;
  }
}

export function expectEqual(what: string, actual: unknown, expected: unknown): void {
  if (!isDeepStrictEqual(actual, expected)) {
    throw new Breach(`${what}: expected ${show(expected)}, got ${show(actual)}`);
  }
}

export async function accepted(host: DifficultHost, call: CallRecord): Promise<CallRecord> {
  await host.until({ what: `${call.tool} to be accepted` }, () => call.accepted || call.outcome);
  if (call.outcome) throw new Breach(`${call.tool} was not accepted: ${show(call.outcome)}`);
  return call;
}

/** Makes a call, and admits it once it is accepted. */
export async function start(
  host: DifficultHost,
  tool: string,
  args: unknown,
  fields?: Fields,
): Promise<CallRecord> {
  const call = await accepted(host, host.call(tool, args, fields));
  host.send(call.frame('admitted'));
  return call;
}

/** Starts the tool `wait`, and returns once it is running. */
export async function startWait(host: DifficultHost, key: string, fields?: Fields): Promise<CallRecord> {
  const call = await start(host, 'wait', { key }, fields);
  await host.until({ what: 'the progress of wait' }, () => call.progressed);
  return call;
}

export function outcomeOf(host: DifficultHost, call: CallRecord): Promise<Outcome> {
  return host.until({ what: `${call.tool} to end` }, () => call.outcome);
}

export async function resultOf(host: DifficultHost, call: CallRecord): Promise<ToolResult> {
  const outcome = await outcomeOf(host, call);
  if (outcome.type === 'result') return outcome.result;
  throw new Breach(`${call.tool} gave no result: ${show(outcome)}`);
}

export async function expectReturn(host: DifficultHost, call: CallRecord, expected: unknown): Promise<void> {
  expectEqual(`what ${call.tool} returned`, (await resultOf(host, call)).structuredContent, expected);
}

export async function echo(host: DifficultHost, value: unknown): Promise<void> {
  await expectReturn(host, await start(host, 'echo', { value }), { value });
}

/** Returns once the provider has read all that was sent, and has had a moment to act on it. */
export async function tempt(host: DifficultHost): Promise<void> {
  await echo(host, 'still there?');
  await linger();
  await host.until({ what: 'nothing' }, () => true);
}

export async function readCounter(host: DifficultHost, key: string): Promise<unknown> {
  const { structuredContent } = await resultOf(host, await start(host, 'count', { key, add: 0 }));
  return isRecord(structuredContent) ? structuredContent.count : undefined;
}

/** Waits for a tool that adds 1 to the counter `key` when it stops. */
export async function expectStopped(
  host: DifficultHost,
  call: CallRecord,
  key: string,
  after: string,
): Promise<void> {
  const deadline = Date.now() + host.timeoutMs;
  while ((await readCounter(host, key)) !== 1) {
    if (Date.now() > deadline)
      throw new Breach(`${call.tool} had not stopped ${host.timeoutMs} ms after ${after}`);
    await sleep(POLL_MS);
  }
}

/** Starts a tool that streams, and gives it no credit. */
export async function openStream(
  host: DifficultHost,
  tool: string,
  args: unknown,
  fields?: Fields,
): Promise<CallRecord> {
  const call = await start(host, tool, args, fields);
  await host.until({ what: 'result_start' }, () => call.transfer ?? call.outcome);
  if (!call.isStream) throw new Breach(`${tool} did not start a stream: ${show(call.outcome ?? 'chunks')}`);
  return call;
}

/** The id of the call's form number `nth`, from 1, once it has been asked. */
export function formOf(host: DifficultHost, call: CallRecord, nth: number): Promise<string> {
  return host.until({ what: `form ${nth} of ${call.tool}` }, () => {
    const form = call.forms[nth - 1];
    if (!form && call.outcome)
      throw new Breach(`${call.tool} ended before form ${nth}: ${show(call.outcome)}`);
    return form;
  });
}

export const saying = (word: string) => ({ action: 'accept', values: { word } });

export function answer(call: CallRecord, interactionId: string, result: unknown): RawFrame {
  return call.frame('interaction_result', { interactionId, result });
}
