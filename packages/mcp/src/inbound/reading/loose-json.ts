// Finds JSON-RPC messages in text that is not always JSON. Time grows with the length of the text, and no faster.
import { endOfString, isNotFinite, quoteInexact, respell, search } from '#protocol';

/** What one line, event or body holds. */
interface Findings {
  readonly values: readonly unknown[];
  /** There is other text beside them, so they may be only quotations in a log. */
  readonly isAmidText: boolean;
}

const OPENS_AS_JSON = /^\s*(?:\{\s*"|\[\s*\{)/;
const MESSAGE_START = /\{\s*"(?:jsonrpc|id|result|error|method)"\s*:/g;
const STRUCTURE = /["{}[\]]/g;
const CONTROL = /[^ -\uffff]/g;
const NOT_A_SEPARATOR = /[^\s,[\]]/;
const MOST_TRIES = 64;

function endOfObject(text: string, start: number): number {
  let [at, depth] = [start, 0];
  do {
    const mark = search(STRUCTURE, text, at);
    if (!mark) return text.length;
    at = mark[0] === '"' ? endOfString(text, mark.index) : mark.index + 1;
    if (mark[0] !== '"') depth += '{['.includes(mark[0]) ? 1 : -1;
  } while (depth > 0);
  return at;
}

function asJson(token: string): string {
  if (isNotFinite(token)) return 'null';
  return token.replace(CONTROL, (mark) => JSON.stringify(mark).slice(1, -1));
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

/** Takes a batch, several messages in a row, text around them, `NaN`, and control characters in a string. */
export function findMessages(text: string): Findings {
  const whole = OPENS_AS_JSON.test(text) ? parse(text) : undefined;
  if (whole !== undefined) return { values: Array.isArray(whole) ? whole : [whole], isAmidText: false };
  const values: unknown[] = [];
  let [at, isAmidText] = [0, false];
  for (let tries = 0; tries < MOST_TRIES; tries++) {
    const start = search(MESSAGE_START, text, at)?.index;
    if (start === undefined) break;
    isAmidText ||= NOT_A_SEPARATOR.test(text.slice(at, start));
    at = endOfObject(text, start);
    const value = parse(respell(text.slice(start, at), asJson));
    if (value === undefined) isAmidText = true;
    else values.push(value);
  }
  return { values, isAmidText: isAmidText || NOT_A_SEPARATOR.test(text.slice(at)) };
}

/** The same text, with each number that would not come through `JSON.parse` as it was written made a string. */
export function withExactNumbers(text: string): string {
  // A stray quote in the text before a message would turn its strings inside out.
  const start = OPENS_AS_JSON.test(text) ? 0 : (search(MESSAGE_START, text, 0)?.index ?? 0);
  return text.slice(0, start) + quoteInexact(text.slice(start));
}

const key = (name: string) => `["']${name}["']\\s*:\\s*`;
const VERSION = `${key('jsonrpc')}["']2\\.0["']\\s*`;
const ID = `${key('id')}["']?([\\w:-]+)["']?\\s*`;
const HEAD = new RegExp(
  `\\{\\s*(?:${VERSION},\\s*)?${ID},\\s*(?:${VERSION},\\s*)?${key('(?:result|error)')}`,
);
const TAIL = new RegExp(`(?:${VERSION},\\s*${ID}|${ID},\\s*${VERSION})\\}\\s*$`);
const METHOD = new RegExp(key('method'));
const EDGE = 512;

/** The id at either end of what was meant as a reply, but cannot be parsed. */
export function idOfBrokenReply(text: string): string | undefined {
  const head = text.slice(0, EDGE);
  const found = HEAD.exec(head) ?? (METHOD.test(head) ? null : TAIL.exec(text.slice(-EDGE)));
  return found?.[1] ?? found?.[2];
}
