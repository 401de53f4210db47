import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import {
  explore,
  type FuzzCommand,
  type FuzzOptions,
  formatTrace,
  fuzz,
  invariants,
  type Replay,
  replay,
  toMermaid,
} from 'capbroker/testkit';
import { ConnectionError, inert, messageOf } from '#protocol';
import { UsageError } from '../usage-error.js';
import type { FuzzFlags } from './flags.js';
import { loadModule, type OwnModule } from './load-tools.js';
import { divertOutput, exitSoon, outliveStrays, watchModule } from './own-tools.js';
import { commandFrom, wordsFor } from './provider-command.js';
import { replayCommand, saveTranscript } from './save.js';

/** Bound now, so that it still reaches stdout after `divertOutput`. */
const print = process.stdout.write.bind(process.stdout);
const printJson = (value: unknown) => print(`${JSON.stringify(value, null, 2)}\n`);
const count = (value: number) => value.toLocaleString('en-US');

function show({ trace, violation }: Replay, { mermaid }: FuzzFlags): void {
  print(mermaid ? toMermaid(trace) : formatTrace(trace));
  if (violation) process.stderr.write(`\nBroken: ${invariants[violation.invariant]}\n`);
}

const asData = (run: Replay, { mermaid }: FuzzFlags) =>
  mermaid ? { ...run, mermaid: toMermaid(run.trace) } : run;

function runExplorer({ json }: FuzzFlags): void {
  const { rules: _rules, ...report } = explore();
  const { bound, kinds, oneCall, twoCalls, failures } = report;
  if (json) printJson(report);
  else {
    print(`Bound: ${kinds} kinds of call, with ${bound.forms} forms and ${bound.chunks} chunks each.\n`);
    print(`One call:  ${count(oneCall.states)} states, ${count(oneCall.transitions)} transitions.\n`);
    print(
      `Two calls: ${count(twoCalls.states)} states, ${count(twoCalls.transitions)} transitions on one broker.\n`,
    );
    if (failures.length === 0) print('Every invariant holds.\n');
  }
  const [failure] = failures;
  if (failure)
    throw new Error(
      `${failure.invariant}: ${failure.message}, after ${failure.events.join(', ')}, for ${JSON.stringify(failure.terms)}`,
    );
}

async function runReplay(file: string, code: FuzzOptions | undefined, flags: FuzzFlags): Promise<void> {
  const run = await readFile(file)
    .then((bytes) => replay(JSON.parse(legacyHookDecode(bytes)), code))
    .catch((error) => {
      throw new UsageError(`${file} cannot be replayed: ${messageOf(error)}`);
    });
  if (flags.json)
    printJson({ runs: 1, steps: run.steps, failures: run.violation ? [asData(run, flags)] : [] });
  else show(run, flags);
  if (run.violation) throw new Error(`${run.violation.invariant}: ${run.violation.message}`);
  process.stderr.write(`Every invariant held through ${count(run.steps)} steps.\n`);
}

/** Rewrites one line in a terminal, and adds a line now and then to a log. */
function progressReporter(): { update(totals: { runs: number; steps: number }): void; clear(): void } {
  const { isTTY } = process.stderr;
  const started = Date.now();
  let shown = started;
  return {
    update({ runs, steps }) {
      if (Date.now() - shown < (isTTY ? 200 : 5_000)) return;
      shown = Date.now();
      const line = `${count(runs)} runs, ${count(steps)} steps, ${Math.round((shown - started) / 1000)} s`;
      process.stderr.write(isTTY ? `\r${line}` : `${line}\n`);
    },
    clear: () => isTTY && process.stderr.write('\r\x1b[K'),
  };
}

/** A mistake in a module's exports, or a command that is no provider of the fixture tools, as opposed to a bug that fuzzing found. */
function asMisuse(error: unknown): never {
  const isUnfit = error instanceof ConnectionError && error.code === 'start_failed';
  throw error instanceof TypeError || isUnfit ? new UsageError(error.message) : error;
}

async function runRandom(
  given: OwnModule | undefined,
  flags: FuzzFlags,
  command?: FuzzCommand,
): Promise<void> {
  const { code, neverRan = [] } = given && flags.provider ? watchModule(given, flags.provider) : { code: {} };
  const progress = progressReporter();
  const interrupted = new AbortController();
  const interrupt = () => interrupted.abort();
  process.once('SIGINT', interrupt);
  const { seed, runs, time: timeMs } = flags;
  const options = { seed, runs, timeMs, command, signal: interrupted.signal, onProgress: progress.update };
  const report = await fuzz(Object.assign(code, options))
    .catch(asMisuse)
    .finally(() => {
      process.off('SIGINT', interrupt);
      progress.clear();
    });
  const [failure] = report.failures;
  const pairs = Object.values(report.reached).flat().length;
  const summary = `Seed ${report.seed}: ${count(report.runs)} runs, ${count(report.steps)} steps, ${pairs} phase and event pairs reached`;
  if (flags.json) printJson({ ...report, failures: report.failures.map((one) => asData(one, flags)) });
  else if (failure) show(failure, flags);
  else print(`${summary}. No failures.\n`);
  if (!failure) {
    const advice =
      'Unless your own rules deny it, it needs more runs, or `examples` in its input schema for arguments that are hard to guess.';
    for (const name of neverRan) process.stderr.write(`Warning: ${inert(name)} never ran. ${advice}\n`);
    return;
  }

  const subject = command ? wordsFor(command) : flags.provider ? ['--provider', flags.provider] : [];
  const again = replayCommand(await saveTranscript(failure.transcript, flags.save), subject);
  const lead = failure.caveat ? `${failure.caveat}\nTo try it in a fresh process` : 'To see it again';
  process.stderr.write(`${summary}.\n${lead}: ${inert(again)}\n`);
  throw new Error(`${failure.violation.invariant}: ${failure.violation.message}`);
}

export async function runFuzz(words: readonly string[], flags: FuzzFlags): Promise<void> {
  const command = commandFrom(words, flags);
  if (command)
    return flags.replay === undefined
      ? runRandom(undefined, flags, command)
      : runReplay(flags.replay, { command }, flags);
  if (flags.explore) return runExplorer(flags);
  const run = (own?: OwnModule) =>
    flags.replay === undefined ? runRandom(own, flags) : runReplay(flags.replay, own, flags);
  if (flags.provider === undefined) return run();
  divertOutput();
  outliveStrays();
  return loadModule(flags.provider)
    .then(run)
    .finally(() => exitSoon(print));
}
