import type { Writable } from 'node:stream';
import { inert, type Logger } from '#protocol';

export const LOG_FORMATS = ['text', 'json', 'quiet'] as const;

export interface LogFlags {
  readonly verbose?: boolean;
  /** `quiet` is `text` without the line for each call. */
  readonly log?: (typeof LOG_FORMATS)[number];
}

export interface StderrLog {
  /** As JSON, `fields` stand in for the message. */
  write(level: keyof Logger, message: string, fields?: object): void;
}

/** How much may wait for a reader. Lines past that are counted and dropped. */
const MOST_UNREAD_BYTES = 1024 * 1024;
/** How long a command that has ended waits for its last lines to be read. */
const LAST_READ_MS = 1_000;

const dropped = new WeakMap<Writable, number>();

/** The lines of one turn share a write, which comes after the replies that they tell of. */
function holdForTurn(output: Writable): void {
  if (output.writableCorked) return;
  const release = () => {
    process.off('exit', release);
    output.uncork();
  };
  output.cork();
  process.on('exit', release);
  setImmediate(release);
}

export function stderrLog({ log }: LogFlags, output: Writable = process.stderr): StderrLog {
  const put: StderrLog['write'] = (level, message, fields = { message }) => {
    // JSON leaves some marks that a terminal acts on, and `inert` spells them as JSON would.
    const json = () => inert(JSON.stringify({ time: new Date().toISOString(), level, ...fields }));
    if (level === 'info') holdForTurn(output);
    output.write(`${log === 'json' ? json() : `capbroker: ${message}`}\n`);
  };
  const ownUp = () => {
    put('warn', `${dropped.get(output)} lines of this log were dropped, since nothing was reading it.`);
    dropped.delete(output);
  };
  return {
    write(...line) {
      if (output.writableLength < MOST_UNREAD_BYTES) return put(...line);
      if (!dropped.has(output)) output.once('drain', ownUp);
      dropped.set(output, (dropped.get(output) ?? 0) + 1);
    },
  };
}

/** Lines that nobody reads would keep the process alive. */
export function leaveUnreadLog(): void {
  if (process.stderr.writableLength > 0) setTimeout(() => process.exit(), LAST_READ_MS).unref();
}

/** Warnings and errors, on stderr. `verbose` adds what children print and who comes and goes. */
export function stderrLogger(flags: LogFlags = {}): Logger {
  const log = stderrLog(flags);
  const at = (level: keyof Logger) => (line: string) => log.write(level, line);
  return { error: at('error'), warn: at('warn'), info: flags.verbose ? at('info') : undefined };
}
