import type * as z from 'zod';
import { apiErrorSchema, type ParamOf, type Route } from '#contract';
import {
  ANY_DEPTH,
  type Clock,
  check,
  fromJson,
  messageOf,
  onAbort,
  type ScheduleTimeout,
  systemClock,
  toJson,
  toWireValue,
} from '#protocol';
import { NetworkError, ServerError } from './errors.js';
import { shortcuts } from './shortcut.js';

/** Which session server to use, and as whom. */
export interface ClientOptions {
  readonly url: string;
  readonly token: string;
  /** Who answers through this client, and where. Both go in the audit trail, but a server with users goes by the token. */
  readonly approver?: string;
  readonly surface?: string;
  /** How long a request may wait for its reply. Default: 30 s. */
  readonly timeoutMs?: number;
  readonly fetch?: typeof fetch;
  readonly scheduleTimeout?: ScheduleTimeout;
  readonly now?: () => number;
}

export interface RequestOptions {
  /** Stops waiting, and rejects with its reason. The server may still carry the request out. */
  readonly signal?: AbortSignal;
}

/** The names come from the contract. The values are the server's to check. */
interface Request<Body, Query> extends RequestOptions {
  readonly body?: { readonly [Name in keyof Body]?: unknown };
  readonly query?: Partial<Query>;
  /** How long the server may rightly hold its reply. */
  readonly extraMs?: number;
  /** In place of `signal`, when all that it is for is to let go of the network. */
  readonly until?: { readonly signal: AbortSignal };
}

type Params<Path extends string> = Readonly<Record<ParamOf<Path>, string>>;

export const parseJson = (text: string): unknown => fromJson(JSON.parse(text), ANY_DEPTH);

/** A route's path with its parameters filled in. Each stays one part, whatever it holds. */
export function pathOf<Path extends string>(
  { path }: Pick<Route<Path>, 'path'>,
  params: Params<Path>,
): string {
  const given = new Map<string, unknown>(Object.entries(params));
  return path.replace(/:(\w+)/g, (_, name: string) => {
    const part = given.get(name);
    if (typeof part === 'string' && !/^\.{0,2}$/.test(part)) return encodeURIComponent(part);
    throw new TypeError('An id must be a string, and neither empty nor dots alone.');
  });
}

function read<Reply>(schema: z.ZodType<Reply>, status: number, text: string): Reply {
  try {
    const checked = check(schema, parseJson(text));
    if (checked.success) return checked.data;
  } catch {
    // It is not JSON, which comes to the same.
  }
  throw new ServerError(
    status,
    'bad_reply',
    `The reply (HTTP ${status}) is not one of a capbroker session server.`,
  );
}

/** Requests to one session server. */
export class Http {
  readonly options: ClientOptions;
  readonly clock: Clock;
  readonly timeoutMs: number;
  readonly #base: URL;

  constructor(options: ClientOptions) {
    const { url, token, scheduleTimeout = systemClock.scheduleTimeout, now = systemClock.now } = options;
    if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
      throw new TypeError("url must be a session server's address, such as http://127.0.0.1:7000.");
    if (typeof token !== 'string' || !/^[!-~]+$/.test(token))
      throw new TypeError("token must be that server's token.");
    this.options = options;
    this.clock = { scheduleTimeout, now };
    this.timeoutMs = options.timeoutMs ?? 30_000;
    this.#base = new URL('api/', url.replace(/\/?$/, '/'));
  }

  async request<Path extends string, Body, Query, Reply>(
    route: Route<Path, Body, Query, Reply>,
    params: NoInfer<Params<Path>>,
    request: NoInfer<Request<Body, Query>> = {},
  ): Promise<Reply> {
    const [method, path] = [route.method.toUpperCase(), pathOf(route, params)];
    const { body, query = {}, extraMs = 0 } = request;
    request.signal?.throwIfAborted();
    const text = body && JSON.stringify(toJson(toWireValue(body, ANY_DEPTH)));
    const search = Object.entries(query).flatMap(([name, value]) =>
      value === undefined ? [] : [[name, String(value)]],
    );
    const shortcut = this.options.fetch && !request.signal ? shortcuts.get(this.options.fetch) : undefined;
    const reply = shortcut?.(route, { params, query: Object.fromEntries(search), body: text ?? '' });
    if (reply) return route.reply.parse(await reply);
    const { signal } = request.until ?? request;
    signal?.throwIfAborted();
    const stop = new AbortController();
    const late = () => stop.abort(new Error(`no reply came within ${this.timeoutMs + extraMs} ms`));
    const cancelTimer = this.clock.scheduleTimeout(late, this.timeoutMs + extraMs, { purpose: 'request' });
    const unwatch = signal && onAbort(signal, () => stop.abort());
    try {
      const target = search.length > 0 ? `${path}?${new URLSearchParams(search)}` : path;
      const headers = text === undefined ? undefined : { 'content-type': 'application/json' };
      const response = await this.send(target, { method, body: text, headers, signal: stop.signal });
      return read(route.reply, response.status, await response.text());
    } catch (error) {
      signal?.throwIfAborted();
      throw this.typed(error);
    } finally {
      cancelTimer();
      unwatch?.();
    }
  }

  /** Resolves only with a success. */
  async send(
    path: string,
    init: Omit<RequestInit, 'headers'> & { headers?: Record<string, string> },
  ): Promise<Response> {
    const { token, fetch: request = fetch } = this.options;
    const headers = { ...init.headers, authorization: `Bearer ${token}` };
    const response = await request(new URL(path, this.#base).href, { ...init, headers });
    if (response.ok) return response;
    const { code, message, issues } = read(apiErrorSchema, response.status, await response.text()).error;
    throw new ServerError(response.status, code, message, issues);
  }

  typed(error: unknown): ServerError | NetworkError {
    if (error instanceof ServerError || error instanceof NetworkError) return error;
    const cause = error instanceof Error && error.cause ? error.cause : error;
    return new NetworkError(`${this.#base.origin} cannot be reached: ${messageOf(cause)}.`, { cause: error });
  }
}
