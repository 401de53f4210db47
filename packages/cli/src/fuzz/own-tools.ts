// What it takes to share the command's process with somebody else's tools.
import type { Tool } from 'capbroker/provider';

/** Sends what the tools print to stderr, so that stdout holds only the report. */
export function divertOutput(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/** Ends the process once its exit code is set and its output is written, whatever timers or sockets a tool has left. */
export function exitSoon(writeStdout: (text: string, written: () => void) => unknown): void {
  setTimeout(() => writeStdout('', () => process.stderr.write('', () => process.exit()))).unref();
}

/** The same tools, and the names of those that have yet to run. A pass says nothing about such a tool. */
export function noteRuns(given: readonly Tool[] | undefined) {
  const neverRan = new Set(given?.map(({ name }) => name));
  const tools = given?.map(
    (tool): Tool => ({
      ...tool,
      run(args, ctx) {
        neverRan.delete(tool.name);
        return tool.run(args, ctx);
      },
    }),
  );
  return { tools, neverRan };
}
