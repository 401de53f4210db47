// SQLite reads its write-ahead log up to the first frame that is wrong, and drops the rest without a word. That is
// right after a crash, but after damage it would forget calls that were admitted. https://sqlite.org/fileformat.html
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

const HEADER_BYTES = 32;
const FRAME_HEAD_BYTES = 24;
/** Its last bit says whether checksums read big-endian words. */
const MAGIC = 0x377f0682;

/** Each time that a log starts over, its first salt goes up by one. */
const MOST_ROUNDS = 2 ** 16;

type Checksum = readonly [number, number];

interface Wal {
  readonly isDamaged: boolean;
  /**
   * Whether it ends in a write that is not whole and that may have been committed: a crash leaves that, but so does
   * damage. A write that never came to its commit frame was told to nobody, and does not count.
   */
  readonly isTorn: boolean;
  /** The pages that it holds. */
  readonly pages: ReadonlySet<number>;
}

function checksumOf(bytes: Buffer, littleEndian: boolean, [first, second]: Checksum): Checksum {
  const words = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; at += 8) {
    first = (first + words.getUint32(at, littleEndian) + second) >>> 0;
    second = (second + words.getUint32(at + 4, littleEndian) + first) >>> 0;
  }
  return [first, second];
}

const matches = (bytes: Buffer, at: number, [first, second]: Checksum) =>
  bytes.readUInt32BE(at) === first && bytes.readUInt32BE(at + 4) === second;

function scan(fill: (buffer: Buffer) => boolean, size: number): Wal {
  const pages = new Set<number>();
  const header = Buffer.alloc(HEADER_BYTES);
  if (!fill(header)) return { isDamaged: false, isTorn: true, pages };
  const magic = header.readUInt32BE(0);
  const littleEndian = magic === MAGIC;
  let checksum = checksumOf(header.subarray(0, 24), littleEndian, [0, 0]);
  if ((magic & ~1) !== MAGIC || !matches(header, 24, checksum))
    return { isDamaged: true, isTorn: true, pages };

  const frame = Buffer.alloc(FRAME_HEAD_BYTES + header.readUInt32BE(8));
  let isBroken = false;
  let commitsLost = 0;
  let isTorn = false;
  let isMidWrite = false;
  let isAtEnd = true;
  while (fill(frame)) {
    // Frames with another salt are left from before the log last started over.
    const isCurrent = frame.subarray(8, 16).equals(header.subarray(16, 24));
    checksum = checksumOf(
      frame.subarray(FRAME_HEAD_BYTES),
      littleEndian,
      checksumOf(frame.subarray(0, 8), littleEndian, checksum),
    );
    isBroken ||= !isCurrent || !matches(frame, 16, checksum);
    const isCommit = frame.readUInt32BE(4) > 0;
    const roundsAgo = (header.readUInt32BE(16) - frame.readUInt32BE(8)) >>> 0;
    const isLeftOver = roundsAgo > 0 && roundsAgo < MOST_ROUNDS;
    // A frame of neither kind is a spoilt one if it follows on from those before it, and may be if they lack a commit.
    isTorn ||= isCurrent ? isBroken && isCommit : !isLeftOver && (isMidWrite || matches(frame, 16, checksum));
    isMidWrite = isCurrent && !isCommit;
    isAtEnd &&= isCurrent;
    if (!isBroken) pages.add(frame.readUInt32BE(0));
    else if (isCurrent && isCommit) commitsLost++;
  }
  // A frame's head and its page are written one after the other, and `frame` begins with what there is of the last.
  const rest = (size - HEADER_BYTES) % frame.length;
  const isUncommitted = rest === FRAME_HEAD_BYTES || (rest > FRAME_HEAD_BYTES && frame.readUInt32BE(4) === 0);
  const isCutShort = isAtEnd && rest > 0 && !isUncommitted;
  // A crash can tear the last commit alone.
  return { isDamaged: commitsLost > 1, isTorn: isTorn || isCutShort, pages };
}

export function readWal(path: string): Wal {
  const file = openSync(path, 'r');
  try {
    return scan((buffer) => readSync(file, buffer) === buffer.length, fstatSync(file).size);
  } finally {
    closeSync(file);
  }
}
