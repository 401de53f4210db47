// Frees or reuses the buffers that bulk passes through, as soon as they are copied. Left to itself, V8 answers every
// 64 MiB of them with a full collection, which takes longer than moving the bytes did, and holds up every other call.
import { allocate, allocateOwn } from '../codec/bytes.js';

/** Smaller buffers are not worth the trouble. */
const SMALLEST_FREED = 32 * 1024;
/** One buffer of up to this size is kept for the next message. */
const LARGEST_SPARE = 256 * 1024;
/** Slack, so that a buffer also fits later chunks, whose ids and indexes may be longer. */
export const HEAD_ROOM = 64;

const disposable = new WeakSet<ArrayBufferLike>();
let spare: ArrayBufferLike | undefined;
let closedPort: MessageChannel['port1'] | undefined;

/** Whether these bytes are many, and all that their buffer holds. */
export const fillsLargeBuffer = (bytes: Uint8Array): boolean =>
  bytes.length >= SMALLEST_FREED && bytes.length === bytes.buffer.byteLength;

/** Frees a buffer that nothing will read again. Every view of it becomes empty. */
export function free({ buffer }: { readonly buffer: ArrayBufferLike }): void {
  if (!(buffer instanceof ArrayBuffer)) return;
  if (!closedPort) {
    closedPort = new MessageChannel().port1;
    closedPort.close();
  }
  // Node 20 has no `ArrayBuffer.transfer`. What is posted to a closed port is taken from the sender, and dropped.
  closedPort.postMessage(null, [buffer]);
}

/** For a transport: says that it keeps no hold on a message that it is about to deliver. */
export function handedOver(message: Uint8Array): Uint8Array {
  if (fillsLargeBuffer(message)) disposable.add(message.buffer);
  return message;
}

/** The same for a message that came in pieces, which are `length` bytes in all. */
export function joinedMessage(pieces: readonly Uint8Array[], length: number): Uint8Array {
  const message = length < SMALLEST_FREED ? allocate(length) : roomFor(length);
  let at = 0;
  for (const piece of pieces) {
    message.set(piece, at);
    at += piece.length;
  }
  return message;
}

function roomFor(length: number): Uint8Array {
  const slack = (spare?.byteLength ?? 0) - length;
  const buffer =
    spare && slack >= 0 && slack <= 2 * HEAD_ROOM ? spare : allocateOwn(length + HEAD_ROOM).buffer;
  if (buffer === spare) spare = undefined;
  disposable.add(buffer);
  // The app may be given a view of it, and must not find another provider's bytes past the end.
  return new Uint8Array(buffer).fill(0, length).subarray(0, length);
}

/**
 * Says that a byte string from a message has been copied. Decoding leaves at most one such string in the message's
 * own buffer, so if the transport handed that over, nothing else needs it.
 */
export function spent({ buffer }: Uint8Array): void {
  if (!disposable.delete(buffer)) return;
  const surplus = buffer.byteLength > LARGEST_SPARE ? buffer : spare;
  if (surplus !== buffer) spare = buffer;
  if (surplus) free({ buffer: surplus });
}
