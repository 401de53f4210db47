// What it takes to share the command's process with somebody else's tools.
import type { Tool } from 'capbroker/provider';
import type { OwnCode } from 'capbroker/testkit';
import { inert, messageOf } from '#protocol';
import { loadModule, type OwnModule } from './load-tools.js';

/** Sends what the tools print to stderr, so that stdout holds only the report. */
export function divertOutput(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/** Each run listens for these itself. One that comes between runs must not end the process before its report. */
export function outliveStrays(): void {
  process.on('uncaughtException', (error) => {
    if (process.listenerCount('uncaughtException') > 1) return;
    process.stderr.write(`Warning: nothing caught this, outside any run: ${inert(messageOf(error))}\n`);
  });
}

/** Ends the process once its exit code is set and its output is written, whatever timers or sockets a tool has left. */
export function exitSoon(writeStdout: (text: string, written: () => void) => unknown): void {
  setTimeout(() => writeStdout('', () => process.stderr.write('', () => process.exit()))).unref();
}

/**
 * The module's code, and the names of the tools that have yet to run, of which a pass says nothing. With no
 * `beforeRun`, each replay gets a fresh copy of the module, and so starts from the state that `--replay` would.
 */
export function watchModule(
  first: OwnModule,
  path: string,
): { code: OwnCode; neverRan: ReadonlySet<string> } {
  const neverRan = new Set(first.tools.map(({ name }) => name));
  let [current, copies] = [first, 0];
  const watched = (tool: Tool): Tool => ({
    ...tool,
    run(args, ctx) {
      neverRan.delete(tool.name);
      return tool.run(args, ctx);
    },
  });
  const code: OwnCode = {
    name: first.name,
    get tools() {
      return current.tools.map(watched);
    },
    get host() {
      return current.host;
    },
    get afterRun() {
      return current.afterRun;
    },
    get beforeRun() {
      return first.beforeRun ?? reload;
    },
  };
  async function reload({ isReplay }: { readonly isReplay: boolean }) {
    if (isReplay && copies === 0)
      process.stderr.write(
        'A run failed. The module has no beforeRun, so it is loaded afresh for each replay.\n',
      );
    // One that cannot be loaded twice is replayed as it stands.
    if (isReplay) current = await loadModule(path, ++copies).catch(() => current);
  }
  return { code, neverRan };
}
