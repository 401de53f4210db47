import { Writable } from 'node:stream';
import { wrapTextWithPrefix } from '@clack/core';
import type { Output } from './streams.js';

const STYLES = { bold: [1, 22], dim: [2, 22], green: [32, 39], yellow: [33, 39], cyan: [36, 39] };

/** Draws on a terminal. Colour only ever repeats what a mark already says. */
export class Screen extends Writable {
  readonly #output: Output;

  constructor(output: Output) {
    super();
    this.#output = output;
  }

  // A pseudo-terminal that nobody has sized says 0 by 0.
  get columns(): number {
    return Math.max(this.#output.columns || 80, 20);
  }

  get rows(): number {
    return this.#output.rows || 24;
  }

  override _write(chunk: Buffer, _encoding: string, done: () => void): void {
    this.#output.write(chunk);
    done();
  }

  paint(style: keyof typeof STYLES, text: string): string {
    const [on, off] = STYLES[style];
    return this.#output.hasColors?.() ? `\x1b[${on}m${text}\x1b[${off}m` : text;
  }

  /** Wraps `text` behind a margin, so that no line of a provider's can pass for a heading of ours. */
  block(text: string, mark = this.paint('dim', '│')): string {
    const margin = `${this.paint('dim', '│')}  `;
    const wrapped = wrapTextWithPrefix(this, text, margin);
    return `${mark}  ${wrapped.slice(margin.length)}`;
  }

  print(text: string, mark?: string): void {
    this.write(`${this.block(text, mark)}\n`);
  }

  heading(text: string): void {
    this.print(this.paint('bold', text), this.paint('dim', '┌'));
  }

  footing(text: string): void {
    this.print('');
    this.print(text, this.paint('dim', '└'));
  }
}
