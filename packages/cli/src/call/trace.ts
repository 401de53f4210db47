import type { Host } from 'capbroker/host';
import { coreOf } from '#host';
import { DEEPEST, decodeMessage, inert, isRecord, messageOf } from '#protocol';
import type { Tap } from '#transport';
import { FrameSecrets } from './trace-secrets.js';

const LONGEST_TEXT = 200;
const MOST_ITEMS = 40;
const LONGEST_LINE = 4_000;
const HIDDEN = '[token]';
const TOKEN_KEY = /(token|password|secret|api[-_]?key|authorization)$/i;
/** A token's field in text that did not parse, up to its closing quote or the end. */
const TOKEN_FIELD = /(token\\?["']?\s*[:=]\s*\\?["']?)[^"'\s]+/gi;
/** A shorter token would match, and blank out, ordinary text. */
const SHORTEST_SOUGHT = 8;

const cut = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most).toWellFormed()}… (${text.length} characters)` : text;

/** Prints what passes between the host and one provider, with the spec's arrows: `>` is what the provider wrote. */
export function traceOf(provider: string, host: Host, print: (line: string) => void): Tap {
  const secrets = new FrameSecrets((tool) =>
    coreOf(host, '--trace').marksOf(`${provider}/${tool}`, undefined),
  );
  let token: string | undefined;
  const hide = (text: string) => (token === undefined ? text : text.replaceAll(token, HIDDEN));
  const loose = (text: string) =>
    cut(hide(secrets.text(text)).replace(TOKEN_FIELD, `$1${HIDDEN}`), LONGEST_TEXT);
  const tell = (mark: string, text: string) => print(inert(`${provider} ${mark} ${cut(text, LONGEST_LINE)}`));

  function shorten(key: string, value: unknown): unknown {
    if (typeof value === 'string') return TOKEN_KEY.test(key) ? HIDDEN : cut(hide(value), LONGEST_TEXT);
    if (value instanceof Uint8Array) return `<${value.length} bytes>`;
    if (Array.isArray(value) && value.length > MOST_ITEMS)
      return [...value.slice(0, MOST_ITEMS), `… (${value.length} items)`];
    if (!isRecord(value)) return value;
    const entries = Object.entries(value);
    if (entries.length <= MOST_ITEMS) return value;
    return Object.fromEntries([...entries.slice(0, MOST_ITEMS), ['…', `(${entries.length} keys)`]]);
  }

  return {
    message(from, encoding, bytes) {
      try {
        for (const frame of decodeMessage(encoding, bytes, DEEPEST)) {
          if (typeof frame.token === 'string' && frame.token.length >= SHORTEST_SOUGHT) token = frame.token;
          tell(from === 'host' ? '<' : '>', JSON.stringify(secrets.frame(frame), shorten));
        }
      } catch (error) {
        const content =
          encoding === 'json' ? loose(Buffer.from(bytes).toString()) : `<${bytes.length} bytes>`;
        tell('!', `not a frame (${messageOf(error)}): ${content}`);
      }
    },
    noise: (text) => tell('!', `not a frame: ${loose(text)}`),
  };
}
