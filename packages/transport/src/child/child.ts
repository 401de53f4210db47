import type { ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import type { Readable, Writable } from 'node:stream';
import { type Channel, ConnectionError, contain, inert, type Log, messageOf } from '#protocol';
import { ByteStreamChannel } from '../byte-stream/channel.js';
import { LINGER_MS } from '../inbox.js';
import { type Command, checkCommand } from './command.js';
import { environmentOf } from './environment.js';
import { posixGroup } from './posix-group.js';
import { isRunning, type ProcessGroup, within } from './process-group.js';
import { enclose } from './sandbox/bubblewrap.js';
import { viewers } from './sandbox/private-files.js';
import { drainStderr } from './stderr-tail.js';
import { DEFAULT_STOP_MS } from './stop-times.js';
import { windowsGroup } from './windows-group.js';

/** A running program, and everything that it starts. */
export interface Child {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** Resolves when nothing of it is left, with how it ended and its last lines of stderr. */
  readonly ended: Promise<string>;
  /** Closes its input, and ends it by signal if it is still there after its `stopMs`. */
  stop(): Promise<string>;
}

async function explainSpawnFailure({ command, cwd }: Command, cause: unknown): Promise<ConnectionError> {
  const code = cause instanceof Error && 'code' in cause ? cause.code : undefined;
  const hasFolder = cwd === undefined || (await stat(cwd).catch(() => undefined))?.isDirectory();
  let why = messageOf(cause);
  if (!hasFolder) why = `its cwd, ${cwd}, is not a folder`;
  else if (code === 'EACCES') why = 'it is not executable (EACCES); check its permissions';
  else if (code === 'ENOENT')
    why = 'it was not found (ENOENT); install it or give its full path, and put its arguments in args';
  return new ConnectionError('start_failed', `"${command}" cannot be started: ${why}`, { cause });
}

function describeEnd({ pid, exitCode, signalCode }: ChildProcess): string {
  if (exitCode !== null) return `exited with code ${exitCode}`;
  return signalCode
    ? `was ended by ${signalCode}`
    : `could not be ended, and is still running as process ${pid}`;
}

function watch(command: string, stopMs: number, child: ChildProcess, group: ProcessGroup, log: Log): Child {
  const { stdin, stdout, stderr } = child;
  if (!stdin || !stdout || !stderr) throw new Error('it has no pipes');
  const lastLines = drainStderr(stderr, (line) => log('info', `stderr: ${line}`));
  stdin.on('error', () => {});
  child.on('error', ({ message }) => log('warn', message));
  const closed = new Promise((resolve) => child.once('close', resolve));
  // On Windows, `cross-spawn` withholds `exit` when the command was not found.
  const exited = new Promise((resolve) => child.once('exit', resolve).once('close', resolve));
  let giveUp = () => {};
  const givenUp = new Promise<void>((resolve) => {
    giveUp = resolve;
  });

  const ended = Promise.race([exited, givenUp]).then(async () => {
    await group.end();
    // Its last output may still be in the pipes, which a process that left the group could hold open for ever.
    await within(LINGER_MS, closed);
    for (const pipe of [stdin, stdout, stderr]) pipe.destroy();
    const how = describeEnd(child);
    if (isRunning(child)) {
      log('warn', `"${command}" ${how}`);
      child.unref();
    }
    return `"${command}" ${how}${lastLines.length > 0 ? `. Its last lines of stderr:\n${lastLines.map(inert).join('\n')}` : ''}`;
  });
  return {
    stdin,
    stdout,
    ended,
    stop() {
      if (stdin.writable) stdin.end();
      void within(stopMs, exited).then(giveUp);
      return ended;
    },
  };
}

/** Starts a program that cannot outlive this process. Rejects with a `ConnectionError` that names the cause. */
export async function startChild(options: Command, log: Log): Promise<Child> {
  checkCommand(options);
  const { command, args = [], cwd, sandbox, stopMs = DEFAULT_STOP_MS } = options;
  // It finds and quotes for the .cmd shims by which Windows runs npx and its like.
  const { default: spawn } = await import('cross-spawn');
  const warn = (message: string) => log('warn', message);
  const group = process.platform === 'win32' ? await windowsGroup(warn) : posixGroup(stopMs, warn);
  try {
    const env = environmentOf(options, process.env, process.platform);
    const enter = sandbox && (await enclose(options, sandbox, env, warn));
    const entered = enter?.();
    const child =
      entered?.child ?? spawn(command, args, { cwd, env, detached: group.detached, windowsHide: true });
    group.adopt(child);
    const starting = once(child, 'spawn').then(() => watch(command, stopMs, child, group, log));
    if (entered) {
      const viewer = { ...entered, starting, warn };
      viewers.add(viewer);
      contain(() => starting.then(({ ended }) => ended).finally(() => viewers.delete(viewer)));
    }
    return await starting;
  } catch (cause) {
    await group.end();
    throw await explainSpawnFailure(options, cause);
  }
}

/** A link ended because its child did. The message says how. */
export class ChildEnded extends ConnectionError {}

/** The channel over a child's standard input and output. Closing it stops the child. */
export function childChannel(
  child: Child,
  maxMessageBytes: number,
  log: Log,
  onNoise = (text: string) => log('info', `stdout: ${text}`),
): Channel {
  const stop = () => void child.stop();
  return new ByteStreamChannel({
    input: child.stdout,
    output: child.stdin,
    ownsInput: true,
    maxMessageBytes,
    onNoise,
    explainEnd: async () => new ChildEnded('connection_lost', await child.stop()),
    close: stop,
    destroy: stop,
  });
}
