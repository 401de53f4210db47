// A double cannot hold every 64-bit id. A call that has one must not be judged, or run, with its neighbour.
import { isDeepStrictEqual } from 'node:util';
import { isRecord } from '#protocol';
import { withExactNumbers } from './inbound/reading/loose-json.js';

type Inexact =
  /** The requests that are not to be served: the call, and any that share its batch. */
  | { readonly ids: (string | number)[]; readonly refusal: string }
  /** The message, with each such number in a call's `_meta` as a string of its digits. */
  | { readonly respelled: string };

const REFUSAL =
  'The arguments hold an integer that is too large to be passed on with the same digits. Send it as a string. Nothing ran.';

/** The requests whose `_meta` goes on to a server. */
const PASSED_ON = /^(?:tools\/call|prompts\/get|completion\/complete|resources\/(?:read|subscribe))$/;

const callIn = (message: unknown) =>
  isRecord(message) &&
  typeof message.method === 'string' &&
  PASSED_ON.test(message.method) &&
  isRecord(message.params)
    ? message.params
    : undefined;

const idOf = (message: unknown) =>
  isRecord(message) &&
  'method' in message &&
  (typeof message.id === 'string' || typeof message.id === 'number')
    ? [message.id]
    : [];

function compare(parsed: unknown, exact: unknown): Inexact | undefined {
  const [messages, exactCalls] = [[parsed].flat(), [exact].flat().map(callIn)];
  const calls = messages.map(callIn);
  if (calls.some((call, at) => !isDeepStrictEqual(call?.arguments, exactCalls[at]?.arguments)))
    return { ids: messages.flatMap(idOf), refusal: REFUSAL };
  if (!calls.some((call) => call?._meta)) return undefined;
  for (const [at, call] of calls.entries()) if (call) call._meta = exactCalls[at]?._meta;
  return { respelled: JSON.stringify(parsed) };
}

/** Undefined if parsing this message or batch changes no integer of a call. */
export function inexactCalls(given: string): Inexact | undefined {
  const text = given.trimStart();
  const exact = withExactNumbers(text);
  if (exact === text) return undefined;
  try {
    return compare(JSON.parse(text), JSON.parse(exact));
  } catch {
    // What is not JSON is the SDK's to refuse, and what is too deep to compare is the host's.
    return undefined;
  }
}
