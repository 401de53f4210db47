import type { Encoding, RawFrame } from '#protocol';
import { isWhole } from './json-text.js';
import { Breach } from './rules.js';
import { showLine } from './show.js';

const KIND = /"kind"\s*:\s*"((?:link|client\.capability)\.\w+)"/;
const CALL = /"invocationId"\s*:\s*"([^"\\]+)"/;
const INDEX = /"index"\s*:\s*(\d+)\D/;
const OPENS_LIKE_JSON = /^\s*(?:\[\s*)?\{\s*"/;
/** The marker of a CBOR record, read as text. */
const MARKER = '\ufffdCB1';
const MOST_KEPT = 1_000;

/**
 * A child's output that was not taken for a message. Logs there break no MUST, and may quote frames. But when a
 * check fails and a frame that never arrived is among them, losing that frame is the fault, not what followed.
 */
export class StrayLines {
  #lines: string[] = [];
  /** The kind, call and index of each frame that has passed, and each shorter start of that list. */
  readonly #passed = new Set<string>();

  add(line: string): void {
    if (this.#lines.push(line) > MOST_KEPT) this.#lines.shift();
  }

  passed({ kind, invocationId, index }: RawFrame): void {
    for (const parts of [[kind], [kind, invocationId], [kind, invocationId, index]])
      this.#passed.add(parts.join());
  }

  forget(): void {
    this.#lines = [];
  }

  /** The breach of a rule of framing that lies behind a failure, if there is one. `call` is the one that failed, if known. */
  cause(encoding: Encoding, call?: string): Breach | undefined {
    for (const line of this.#lines) {
      // A line about another call may be the log of a frame that is still on its way.
      if (call !== undefined && (CALL.exec(line)?.[1] ?? call) !== call) continue;
      const isLost = this.#holdsLostFrame(line);
      if (encoding === 'json' ? line.includes(MARKER) : isLost && isWhole(line))
        return new Breach(
          `a message on this ${encoding} link is in the other encoding: ${showLine(line)}`,
          'TR-3',
        );
      if (encoding === 'json' && (isLost || (OPENS_LIKE_JSON.test(line) && !isWhole(line))))
        return torn(line);
    }
    return undefined;
  }

  #holdsLostFrame(line: string): boolean {
    const [kind, call, index] = [KIND, CALL, INDEX].map((field) => field.exec(line)?.[1]);
    if (kind === undefined) return false;
    const isChunk = kind.endsWith('.result_chunk') && index !== undefined;
    return !this.#passed.has(
      (call === undefined ? [kind] : isChunk ? [kind, call, index] : [kind, call]).join(),
    );
  }
}

export const torn = (line: string) =>
  new Breach(`a message does not have one whole line to itself: ${showLine(line)}`, 'TR-1');
