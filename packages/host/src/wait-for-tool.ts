import { errorFor, joinGroup, onAbort } from '#protocol';
import { HOST_CLOSED } from './calls.js';
import type { Directory } from './directory.js';
import type { Emitter } from './events.js';
import { scopedKey } from './names.js';
import type { ProviderInfo, Scope, ToolInfo } from './types.js';

/** Those who wait for a tool, by its name, so that a provider wakes only the ones that it can satisfy. */
export class ToolWaiters {
  readonly #checks = new Map<string, Set<() => void>>();

  constructor(
    private readonly directory: Directory,
    events: Emitter,
    private readonly closing: AbortSignal,
  ) {
    events.on('tools_changed', ({ provider }) => this.#wake(provider));
  }

  wait(name: string, { sessionId, signal }: Scope & { readonly signal?: AbortSignal }): Promise<ToolInfo> {
    return new Promise((resolve, reject) => {
      if (typeof name !== 'string') throw new TypeError("A tool's name must be a string.");
      const check = () => {
        const tool = this.directory.findTool(name, sessionId)[0]?.routes.at(-1)?.info;
        if (this.closing.aborted) reject(errorFor(name, HOST_CLOSED));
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
        onAbort(this.closing, check),
        joinGroup(this.#checks, scopedKey(name, undefined), check),
        sessionId === undefined ? undefined : joinGroup(this.#checks, scopedKey(name, sessionId), check),
      ];
      check();
    });
  }

  #wake({ name: provider, sessionId, tools }: ProviderInfo): void {
    if (this.#checks.size === 0) return;
    for (const name of tools.flatMap((tool) => [tool, `${provider}/${tool}`]))
      for (const check of this.#checks.get(scopedKey(name, sessionId)) ?? []) check();
  }
}
