// Node's Buffer does each of these several times faster than the portable way, so it is used where it exists.
const NodeBuffer = typeof Buffer === 'undefined' ? undefined : Buffer;

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Uninitialised bytes, perhaps from a shared pool. The caller must fill all of them. */
export function allocate(length: number): Uint8Array {
  return NodeBuffer ? NodeBuffer.allocUnsafe(length) : new Uint8Array(length);
}

/** The same, as a plain array with a buffer of its own. */
export function allocateOwn(length: number): Uint8Array {
  return NodeBuffer ? new Uint8Array(NodeBuffer.allocUnsafeSlow(length).buffer) : new Uint8Array(length);
}

export function encodeText(text: string): Uint8Array {
  return NodeBuffer ? NodeBuffer.from(text) : encoder.encode(text);
}

/** Undefined if the bytes are not UTF-8. */
export function decodeText(bytes: Uint8Array): string | undefined {
  try {
    return decoder.decode(bytes);
  } catch {
    return undefined;
  }
}

const isUtf8 = typeof process === 'undefined' ? undefined : process.getBuiltinModule?.('node:buffer').isUtf8;

/** Whether the bytes are UTF-8. Where it can, it says so without making a string of them. */
export function isText(bytes: Uint8Array): boolean {
  return isUtf8 ? isUtf8(bytes) : decodeText(bytes) !== undefined;
}

export function toBase64(bytes: Uint8Array): string {
  if (NodeBuffer) return NodeBuffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('base64');
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
}

/** Undefined unless the text is standard, padded base64. */
export function fromBase64(text: string): Uint8Array | undefined {
  if (text.length % 4 !== 0 || /[^A-Za-z0-9+/]/.test(text.replace(/==?$/, ''))) return undefined;
  if (NodeBuffer) return new Uint8Array(NodeBuffer.from(text, 'base64'));
  return Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
}

/** A view that keeps alive at most twice its own size: small parts of a large buffer are copied out. */
export function detached(bytes: Uint8Array): Uint8Array {
  return bytes.length * 2 < bytes.buffer.byteLength ? new Uint8Array(bytes) : bytes;
}
