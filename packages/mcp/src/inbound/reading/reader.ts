import { isDeepStrictEqual } from 'node:util';
import {
  isJSONRPCNotification,
  isJSONRPCRequest,
  type JSONRPCMessage,
  PROTOCOL_VERSION_META_KEY,
  ProtocolErrorCode,
} from '@modelcontextprotocol/client';
import { hasTooManyValues, isRecord, messageOf, rpcHeadOf } from '#protocol';
import { refuse, type Screening, tooManyValues } from '../../screen.js';
import { findMessages, idOfBrokenReply, withExactNumbers } from './loose-json.js';
import { type Asked, failed, isToolResult, malformed, mendReply } from './replies.js';
import { withoutNulls } from './tool-result.js';
import { Unconfirmed } from './unconfirmed.js';

type Members = Record<string, unknown>;

/** A message that the SDK will take. */
export interface Reading {
  readonly message: JSONRPCMessage;
  /** The request that it answers, which is open until `settle`. */
  readonly asked?: Asked;
  /** It may be only a log's quotation of the reply, with the real one to follow. */
  readonly isDoubtful?: boolean;
}

/** What has neither holds no message. */
const [QUOTE, APOSTROPHE] = [0x22, 0x27];
const GREETINGS = ['server/discover', 'initialize'];
/** The errors of a server that could not read a message far enough to find its id. */
const UNREADABLE: readonly unknown[] = [ProtocolErrorCode.ParseError, ProtocolErrorCode.InvalidRequest];
const LOG_KEYS = ['level', 'levelname', 'severity', 'msg'];
const KEPT_ANSWERS = 16;
const EXCERPT = 200;

export const excerptOf = (text: string): string =>
  text.length > EXCERPT ? `${text.slice(0, EXCERPT)}…` : text.trim();

/** Programs log JSON too. */
const isLogRecord = (value: Members) => !('jsonrpc' in value) && LOG_KEYS.some((key) => key in value);
const hasOutcome = (value: Members) => 'result' in value || 'error' in value;

/** Turns what one server writes into messages for the SDK. It knows what each reply is to, from what was sent. */
export class Reader {
  readonly #open = new Map<string, Asked>();
  /** Our latest answers. A server that logs what it reads would seem to reply with them. */
  readonly #answers: unknown[] = [];
  readonly #unconfirmed = new Unconfirmed();
  #isGreeting = true;

  /** `sharesOneStream` says whether all replies come the same way, and not each in its own HTTP response. */
  constructor(
    private readonly screening: Screening,
    private readonly sharesOneStream = () => true,
  ) {}

  /** Takes note of a message of ours, and returns the request that it opens or cancels. */
  sent(message: Members): Asked | undefined {
    const { id, method } = message;
    const params = isRecord(message.params) ? message.params : {};
    if (typeof method !== 'string' || id === undefined) this.#unconfirmed.add();
    if (typeof method !== 'string') {
      if (this.#answers.push(message) > KEPT_ANSWERS) this.#answers.shift();
      return undefined;
    }
    this.#isGreeting &&= GREETINGS.includes(method);
    if (typeof id !== 'string' && typeof id !== 'number') {
      const cancelled = method === 'notifications/cancelled' ? this.#find(params.requestId) : undefined;
      if (cancelled) this.settle(cancelled);
      return cancelled;
    }
    const asked = {
      id,
      method,
      isModern: isRecord(params._meta) && PROTOCOL_VERSION_META_KEY in params._meta,
    };
    this.#open.set(String(id), asked);
    this.#unconfirmed.onAsked(asked);
    return asked;
  }

  isOpen(asked: Asked): boolean {
    return this.#find(asked.id) === asked;
  }

  /** Whether it was still open. */
  settle(asked: Asked): boolean {
    return this.isOpen(asked) && this.#open.delete(String(asked.id));
  }

  /** The messages in one line, event or body. `own` is the request whose HTTP response this is. */
  *read(bytes: Buffer, own?: Asked): Generator<Reading> {
    const { limits } = this.screening;
    if (!bytes.includes(QUOTE) && !bytes.includes(APOSTROPHE)) return;
    if (hasTooManyValues(bytes, limits.maxValues)) {
      refuse(bytes, this.screening);
      const { id, isReply } = rpcHeadOf(bytes);
      const asked = isReply ? this.#find(id) : undefined;
      if (asked) yield { asked, message: failed(asked, tooManyValues('the reply', limits)) };
      return;
    }
    const text = bytes.toString();
    const { values, isAmidText } = findMessages(text);
    let exact: readonly unknown[] | undefined;
    const exactValues = () => {
      const respelled = exact ? text : withExactNumbers(text);
      exact ??= respelled === text ? values : findMessages(respelled).values;
      return exact;
    };
    for (const [at, value] of values.entries()) {
      if (!isRecord(value) || isLogRecord(value)) continue;
      if (typeof value.method === 'string' && !hasOutcome(value)) {
        const log = value.method === 'notifications/message' && exactValues()[at];
        const message = isAmidText && !own ? undefined : this.#unprompted(isRecord(log) ? log : value);
        if (message) yield { message };
        continue;
      }
      const asked = this.#askedOf(value, own, isAmidText);
      if (!asked || (isAmidText && this.#answers.some((ours) => isDeepStrictEqual(ours, value)))) continue;
      const message = mendSafely(asked, value, () => exactValues()[at]);
      yield { asked, message, isDoubtful: isAmidText };
    }
    const broken = isAmidText && values.length === 0 && this.#find(idOfBrokenReply(text));
    if (broken)
      yield {
        asked: broken,
        message: malformed(broken, `it is not JSON: ${excerptOf(text)}`),
        isDoubtful: true,
      };
  }

  #find(id: unknown): Asked | undefined {
    return typeof id === 'string' || typeof id === 'number' ? this.#open.get(String(id)) : undefined;
  }

  #askedOf(reply: Members, own: Asked | undefined, isAmidText: boolean): Asked | undefined {
    if (!hasOutcome(reply)) return 'jsonrpc' in reply ? this.#find(reply.id) : undefined;
    if (reply.id !== null && reply.id !== undefined) {
      const asked = this.#find(reply.id);
      if (asked) this.#unconfirmed.onAnswered(asked);
      return asked;
    }
    if (own) return this.isOpen(own) ? own : undefined;
    return reply.error && 'jsonrpc' in reply ? this.#blamedFor(reply.error, isAmidText) : undefined;
  }

  /** The request that an error with no id is about, if it can be about nothing else. */
  #blamedFor(error: unknown, isAmidText: boolean): Asked | undefined {
    const [oldest] = this.#open.values();
    if (this.#isGreeting) return oldest;
    const { code, message } = isRecord(error) ? error : { code: undefined, message: error };
    const isOnlySuspect = this.#open.size === 1 && this.#unconfirmed.isEmpty && this.sharesOneStream();
    this.#unconfirmed.add();
    if (isOnlySuspect && UNREADABLE.includes(code) && !isAmidText) return oldest;
    const said = typeof message === 'string' ? excerptOf(message) : 'it has no message';
    this.screening.log('warn', `it sent an error that names no request, so a call may wait in vain: ${said}`);
    return undefined;
  }

  /** A request or a notification. */
  #unprompted({ jsonrpc, id, method, params }: Members): JSONRPCMessage | undefined {
    if (jsonrpc === undefined && !/^(?:ping$|[a-z]+\/)/.test(String(method))) return undefined;
    const members = isRecord(params) ? withoutNulls(params) : undefined;
    const message = withoutNulls({ jsonrpc: '2.0', id, method, params: members });
    if (isJSONRPCNotification(message) || isJSONRPCRequest(message)) return message;
    const error = { code: ProtocolErrorCode.InvalidRequest, message: 'This is not a valid request.' };
    if (typeof id === 'string' || typeof id === 'number')
      this.screening.answer({ jsonrpc: '2.0', id, error });
    return undefined;
  }
}

const PASSED_ON = /^(?:resources|prompts|completion)\//;

/** Numbers are kept as written only in a reply that has no schema, where a bound must stay a number. */
function withExactResult(asked: Asked, reply: Members, readExactly: () => unknown): Members {
  const { result } = reply;
  // In the 2026 revision, a finished task has the tool's result inside it.
  const task = asked.method === 'tasks/get' && isRecord(result) && result.result ? result : undefined;
  const isPassedOn = PASSED_ON.test(asked.method) && !(isRecord(result) && result.inputRequests);
  if (!task && !isPassedOn && !isToolResult(asked, result)) return reply;
  const exact = readExactly();
  if (!isRecord(exact)) throw new Error('its numbers cannot be kept exact');
  return task && isRecord(exact.result)
    ? { ...reply, result: { ...task, result: exact.result.result } }
    : exact;
}

/** A value that is nested deeply enough overflows the stack. */
function mendSafely(asked: Asked, reply: Members, readExactly: () => unknown): JSONRPCMessage {
  try {
    return mendReply(asked, withExactResult(asked, reply, readExactly));
  } catch (error) {
    return malformed(asked, `it cannot be read (${messageOf(error)})`);
  }
}
