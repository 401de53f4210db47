// A server may echo the token that it was sent, and what it says goes on to logs, events and the store.
import type { Reply } from '../patient-fetch.js';

/** A shorter one could be an ordinary word of a result. */
const SHORTEST = 8;
const STAR = 0x2a;

/** As it was sent, and as JSON or a URL may spell it. */
const spellingsOf = (secrets: readonly string[]): string[] => [
  ...new Set(
    secrets
      .filter(({ length }) => length >= SHORTEST)
      .flatMap((secret) => [secret, secret.replaceAll('/', '\\/'), encodeURIComponent(secret)]),
  ),
];

/** Where the end of `bytes` begins to look like `secret`. */
function startOfTail(bytes: Buffer, secret: string): number {
  const first = secret.charCodeAt(0);
  let at = bytes.indexOf(first, Math.max(0, bytes.length - secret.length + 1));
  while (at >= 0 && !secret.startsWith(bytes.toString('latin1', at))) at = bytes.indexOf(first, at + 1);
  return at < 0 ? bytes.length : at;
}

/** Holds back only what may be the start of a secret, so a whole event is never kept waiting. */
function masking(sink: WritableStream<Uint8Array>, secrets: () => readonly string[]) {
  const writer = sink.getWriter();
  let held = Buffer.alloc(0);
  return new WritableStream<Uint8Array>({
    start: (stream) => void writer.closed.catch((error) => stream.error(error)),
    write(chunk) {
      const bytes = Buffer.concat([held, chunk]);
      const spellings = spellingsOf(secrets());
      for (const secret of spellings)
        for (let at = bytes.indexOf(secret); at >= 0; at = bytes.indexOf(secret, at + secret.length))
          bytes.fill(STAR, at, at + secret.length);
      const end = Math.min(bytes.length, ...spellings.map((secret) => startOfTail(bytes, secret)));
      held = bytes.subarray(end);
      return writer.write(bytes.subarray(0, end));
    },
    close: () => writer.write(held).then(() => writer.close()),
    abort: (reason) => writer.abort(reason),
  });
}

/** The reply, with stars in place of each secret. */
export function masked(reply: Reply, secrets: () => readonly string[]): Reply {
  const { ok, status, statusText, url, redirected, headers, body } = reply;
  const spellings = spellingsOf(secrets());
  const mask = (text: string) => spellings.reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
  return {
    ok,
    status,
    statusText: mask(statusText),
    url,
    redirected,
    headers: [...headers].map(([name, value]) => [name, mask(value)]),
    body: body && { pipeTo: (sink) => body.pipeTo(masking(sink, secrets)) },
  };
}
