// A message is passed on as the text that it came as, so that no number loses a digit. It is parsed only to be routed.
import { PROTOCOL_VERSION_META_KEY } from '@modelcontextprotocol/server';
import { isRecord } from '#protocol';

export type Id = string | number;

export interface Message {
  /** One line, without its ending. */
  readonly text: string;
  readonly id: Id | undefined;
  /** Undefined for a reply. */
  readonly method: string | undefined;
  readonly params: Record<string, unknown>;
  readonly result?: unknown;
  readonly error?: unknown;
}

export const asId = (id: unknown): Id | undefined =>
  typeof id === 'string' || typeof id === 'number' ? id : undefined;

/** Undefined unless it is a JSON object. */
export function parse(json: string): Message | undefined {
  try {
    const value: unknown = JSON.parse(json);
    if (!isRecord(value)) return undefined;
    const { id, method, params, result, error } = value;
    return {
      // In JSON, a line break can only be spacing.
      text: json.replace(/[\r\n]/g, ''),
      id: asId(id),
      method: typeof method === 'string' ? method : undefined,
      params: isRecord(params) ? params : {},
      result,
      error,
    };
  } catch {
    return undefined;
  }
}

export const textOf = (fields: object): string => JSON.stringify({ jsonrpc: '2.0', ...fields });

const AFTER_KEY = /\s*:\s*(?:"(?:[^"\\]|\\.)*"|[-+.\deE]+)/y;

/** The same message under another id. */
export function withId(message: Message, id: Id): Message {
  const { text } = message;
  for (let at = 0, depth = 0; at < text.length; at++) {
    const mark = text.charAt(at);
    if ('{['.includes(mark)) depth++;
    else if ('}]'.includes(mark)) depth--;
    else if (mark === '"') {
      const start = at;
      for (at++; text[at] !== '"'; at++) if (text[at] === '\\') at++;
      AFTER_KEY.lastIndex = at + 1;
      if (depth === 1 && JSON.parse(text.slice(start, at + 1)) === 'id' && AFTER_KEY.test(text))
        return {
          ...message,
          id,
          text: `${text.slice(0, at + 1)}:${JSON.stringify(id)}${text.slice(AFTER_KEY.lastIndex)}`,
        };
    }
  }
  return message;
}

/** The revision that a 2026 message names. A 2025 one names none. */
export function revisionIn({ params: { _meta } }: Message): string | undefined {
  const revision = isRecord(_meta) ? _meta[PROTOCOL_VERSION_META_KEY] : undefined;
  return typeof revision === 'string' ? revision : undefined;
}

const PLAIN = /^(?!=\?base64\?)[!-~]([ -~]*[!-~])?$/;
const inHeader = (text: string) =>
  PLAIN.test(text) ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;

/** What the 2026 revision has a request repeat in its HTTP headers. */
export function headersOf(message: Message): Record<string, string> {
  const { method, params } = message;
  const revision = revisionIn(message);
  if (revision === undefined || method === undefined) return {};
  const key = method.startsWith('tasks/') ? 'taskId' : method === 'resources/read' ? 'uri' : 'name';
  const name = params[key];
  return {
    'mcp-protocol-version': inHeader(revision),
    'mcp-method': inHeader(method),
    ...(typeof name === 'string' && { 'mcp-name': inHeader(name) }),
  };
}
