import { messageOf } from '#protocol';

/** A stray error may come from an earlier run, so its place in the code is the best clue. */
function originOf(error: unknown): string {
  const place =
    error instanceof Error && /^ +at .*?([^/\\(?]+?)(?:\?[^:]*)?(:\d+):\d+\)?$/m.exec(error.stack ?? '');
  return place ? ` (${place[1]}${place[2]})` : '';
}

/**
 * Reports each error that nothing catches, until the function that it returns is called. Otherwise one would end the
 * process, and with it the chance to shrink the run that caused it.
 */
export function watchStrays(report: (message: string) => void): () => void {
  const onStray = (error: unknown) => report(`nothing caught this: ${messageOf(error)}${originOf(error)}`);
  process.on('unhandledRejection', onStray).on('uncaughtException', onStray);
  return () => {
    process.off('unhandledRejection', onStray).off('uncaughtException', onStray);
  };
}
