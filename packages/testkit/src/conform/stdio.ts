import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { StrayLines } from './stray-lines.js';

/** Long enough for a reader to take one piece before the next comes. */
const PAUSE_MS = 5;
/** The first byte of a character of four. */
const LONG_CHARACTER = 0xf0;

/** Cuts within a CBOR record's marker and its length, within a character, and before the last byte. */
function piecesOf(bytes: Buffer): Buffer[] {
  const cuts = [0, 1, 6, bytes.indexOf(LONG_CHARACTER) + 2, bytes.length - 1].sort((a, b) => a - b);
  return cuts.map((from, at) => bytes.subarray(from, cuts[at + 1])).filter(({ length }) => length > 0);
}

/** A child's standard input and output, below the level of messages. */
export class Stdio {
  readonly stray = new StrayLines();
  /** Write here in place of the child's input. */
  readonly input: Writable;
  /** While set, each write goes in pieces. */
  trickle = false;

  constructor(stdin: Writable) {
    const pass = async (pieces: readonly Buffer[]) => {
      for (const piece of pieces) {
        if (stdin.writable) stdin.write(piece);
        await sleep(PAUSE_MS);
      }
    };
    this.input = new Writable({
      write: (bytes: Buffer, _encoding, done) => {
        if (this.trickle) return void pass(piecesOf(bytes)).then(() => done());
        if (stdin.writable) stdin.write(bytes);
        done();
      },
    });
  }
}
