import { type ConformReport, conformCommand, conformListening, formatConformReport } from 'capbroker/testkit';
import { UsageError } from '../usage-error.js';

export interface ConformFlags {
  readonly listen?: boolean;
  readonly port?: number;
  readonly timeout: number;
  readonly startup: number;
  readonly json?: boolean;
  readonly verbose?: boolean;
}

const tell = (line: string) => void process.stderr.write(`${line}\n`);

function check([command, ...args]: readonly string[], flags: ConformFlags): Promise<ConformReport> {
  const { listen = false, port, timeout, startup, verbose } = flags;
  if (listen === Boolean(command)) throw new UsageError('Give either a command, after "--", or --listen.');
  if (port !== undefined && !listen) throw new UsageError('--port goes with --listen.');
  const options = {
    timeoutMs: timeout * 1000,
    startupMs: startup * 1000,
    onTrace: verbose ? tell : undefined,
  };
  if (command) return conformCommand({ command, args, ...options });
  const chosen = process.env.CAPBROKER_TOKEN || undefined;
  return conformListening({
    ...options,
    port,
    token: chosen,
    onListening: ({ url, token }) =>
      tell(`Waiting for a provider at ${url} with ${chosen ? 'CAPBROKER_TOKEN' : `the token ${token}`}`),
  });
}

export async function runConform(words: readonly string[], flags: ConformFlags): Promise<void> {
  const report = await check(words, flags);
  process.stdout.write(`${flags.json ? JSON.stringify(report, null, 2) : formatConformReport(report)}\n`);
  const broken = report.rules.filter(({ status }) => status === 'fail').map(({ id }) => id);
  if (broken.length > 0) throw new Error(`The provider breaks ${broken.join(', ')}.`);
}
