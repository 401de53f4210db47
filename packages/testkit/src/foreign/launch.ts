import { ConnectionError, type Log } from '#protocol';
import { type Child, type Command, startChild } from '#transport';
import { openingChecks } from '../conform/checks/opening.js';
import { DifficultHost } from '../conform/difficult-host.js';
import { Findings } from '../conform/report.js';
import { Breach, NotApplicable } from '../conform/rules.js';
import { violationOf } from './fault.js';
import { Wire } from './wire.js';

/** A provider of the fixture tools in protocol/conformance.md, to be started afresh for each run. */
export interface FuzzCommand extends Command {
  /** The longest wait for any one reply. Default: 5 s. */
  readonly timeoutMs?: number;
  /** The longest wait for the provider's hello. Default: 15 s. */
  readonly startupMs?: number;
}

/** A fresh process that has registered its tools. */
export interface Launched {
  readonly child: Child;
  readonly wire: Wire;
  readonly host: DifficultHost;
}

const STARTUP_MS = 15_000;

async function open(host: DifficultHost, { command }: Command): Promise<void> {
  for (const check of openingChecks) {
    await check.run(host).catch((error: unknown) => {
      if (error instanceof NotApplicable) return;
      if (!(error instanceof Breach)) throw error;
      const { message } = violationOf(new Breach(error.message, error.rule ?? check.rule));
      throw new ConnectionError('start_failed', `"${command}" cannot be fuzzed. ${message}`);
    });
  }
}

/** Starts the provider, and leaves nothing of it when `work` is over. Rejects if it is not fit to be fuzzed. */
export async function withProvider<Result>(
  command: FuzzCommand,
  log: Log,
  work: (launched: Launched) => Promise<Result>,
): Promise<Result> {
  const { timeoutMs, startupMs = STARTUP_MS } = command;
  const child = await startChild(command, log);
  try {
    const wire = new Wire(child, log);
    const host = new DifficultHost({ channel: wire.channel }, new Findings(), { timeoutMs, startupMs });
    await open(host, command);
    return await work({ child, wire, host });
  } finally {
    await child.stop();
  }
}
