import { errorFor, onAbort } from '#protocol';
import { HOST_CLOSED } from './calls.js';
import type { Directory } from './directory.js';
import type { Emitter } from './events.js';
import type { Scope, ToolInfo } from './types.js';

export function waitForTool(
  name: string,
  { sessionId, signal }: Scope & { readonly signal?: AbortSignal },
  host: { readonly directory: Directory; readonly events: Emitter; readonly closing: AbortSignal },
): Promise<ToolInfo> {
  return new Promise((resolve, reject) => {
    if (typeof name !== 'string') throw new TypeError("A tool's name must be a string.");
    const check = () => {
      const tool = host.directory.findTool(name, sessionId)[0]?.routes.at(-1)?.info;
      if (host.closing.aborted) reject(errorFor(name, HOST_CLOSED));
      else if (signal?.aborted)
        reject(
          errorFor(name, {
            code: 'cancelled',
            detail: 'the wait for it was cancelled',
            cause: signal.reason,
          }),
        );
      else if (tool) resolve(tool);
      else return;
      for (const stop of stops) stop?.();
    };
    const stops = [
      signal && onAbort(signal, check),
      onAbort(host.closing, check),
      host.events.on('tools_changed', check),
    ];
    check();
  });
}
