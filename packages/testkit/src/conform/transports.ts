import {
  type Channel,
  ConnectionError,
  defaultLimits,
  inert,
  type Log,
  randomId,
  systemClock,
  waitAtMost,
} from '#protocol';
import { type Command, childChannel, listenOnPort, startChild } from '#transport';
import { conform, examine, examineAgain } from './conform.js';
import { DifficultHost } from './difficult-host.js';
import { type ConformReport, Findings } from './report.js';
import { Stdio } from './stdio.js';
import type { ConformOptions } from './subject.js';

/** Starts the provider, with a host to it, for as long as `work` takes. */
async function withChild<Result>(
  options: Command & ConformOptions,
  findings: Findings,
  work: (host: DifficultHost) => Promise<Result>,
): Promise<Result> {
  const log: Log = (_level, message) => options.onTrace?.(inert(message));
  const child = await startChild(options, log);
  try {
    const stdio = new Stdio(child.stdin);
    const onNoise = (line: string) => {
      stdio.stray.add(line);
      log('info', `stdout: ${line}`);
    };
    // Far above the limit in the welcome, so that a message over that one is measured and the run goes on.
    const channel = childChannel(
      { ...child, stdin: stdio.input },
      defaultLimits.maxMessageBytes,
      log,
      onNoise,
    );
    const endInput = () => {
      child.stdin.end();
      return child.ended;
    };
    return await work(new DifficultHost({ channel, endInput }, findings, options, stdio));
  } finally {
    await child.stop();
  }
}

/** Starts a provider and checks it over its standard input and output. Rejects if it cannot be started. */
export async function conformCommand(options: Command & ConformOptions): Promise<ConformReport> {
  const findings = new Findings();
  const { host, finished } = await withChild(options, findings, async (host) => ({
    host,
    finished: await examine(host, findings),
  }));
  if (finished) await withChild(options, findings, (second) => examineAgain(second, findings));
  return findings.report(host.hello?.name, host.subject.channel.encoding);
}

/** Where to wait for the provider that is to be checked. */
export interface ConformListenOptions extends ConformOptions {
  /** Default: 0, any free port. */
  readonly port?: number;
  /** Default: a fresh one. */
  readonly token?: string;
  onListening(address: { url: string; token: string }): void;
}

/** Checks the first provider that connects by WebSocket, on 127.0.0.1. Rejects if none comes in `startupMs`. */
export async function conformListening(options: ConformListenOptions): Promise<ConformReport> {
  const { port, token = randomId(16), startupMs = defaultLimits.startupMs } = options;
  let take: ((channel: Channel) => void) | undefined;
  const nextChannel = () =>
    new Promise<Channel>((resolve) => {
      take = resolve;
    });
  const first = nextChannel();
  const listener = await listenOnPort(
    { port },
    {
      limits: defaultLimits,
      onTrouble: (message) => options.onTrace?.(inert(message)),
      onChannel(channel) {
        if (take) take(channel);
        else channel.destroy();
        take = undefined;
      },
    },
  );
  try {
    options.onListening({ url: listener.url, token });
    if (!(await waitAtMost(systemClock, first, startupMs, 'startup'))) {
      throw new ConnectionError('handshake_timeout', `No provider connected within ${startupMs} ms.`);
    }
    return await conform({ channel: await first, token, nextChannel }, options);
  } finally {
    await listener.close();
  }
}
