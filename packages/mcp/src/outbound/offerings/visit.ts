import {
  type InputRequiredResult,
  isInputRequiredResult,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { isSecret } from '#protocol';
import type { RequestOptions } from '../../offerings/offerings.js';
import { NO_TIMEOUT } from '../../sdk.js';
import { askingOf, consentVia, formsVia, replySchema } from '../asking.js';
import { type Exchange, progressTo, untilAbandoned } from '../exchange.js';
import { beforeListing } from '../latecomers.js';
import { revisionOf } from '../revision.js';
import type { Rounds } from '../rounds.js';
import { type Client, clientOf, type Serving, type Setting } from '../serving.js';
import { View } from '../sight.js';
import { metaOf } from '../translation.js';
import { awaitedIn, follow, Pulse } from '../waiting.js';
import { badParams, refusalFor } from './errors.js';

/** One request of one client, in its session. */
export interface Visit {
  readonly view: View;
  readonly sessionId: string;
  /** For the calls that are made for it. */
  readonly options: RequestOptions;
  /** Whether its session is still open, for what outlasts the request. */
  isInSession(): boolean;
}

export function visitOf<Result>(
  setting: Setting,
  client: Pick<Client, 'clientName' | 'caller' | 'session'>,
  given: RequestOptions,
  work: (visit: Visit) => Promise<Result>,
): Promise<Result> {
  const { caller, session } = client;
  return session.use(caller, async (sessionId) => {
    await beforeListing(setting);
    return work({
      view: new View(setting, client, sessionId),
      sessionId,
      options: { ...given, sessionId, caller },
      isInSession: () => session.isOpenAs(sessionId),
    });
  });
}

/** Serves the requests of one SDK server. */
export class Visits {
  constructor(
    private readonly serving: Serving,
    private readonly rounds: Rounds,
  ) {}

  /** For a request that can put no question to a 2026 client. */
  plain<Result>(ctx: ServerContext, work: (visit: Visit) => Promise<Result>): Promise<Result> {
    const elicit: Exchange['elicit'] = (params, signal, timeout) =>
      ctx.mcpReq.send({ method: 'elicitation/create', params }, replySchema, { signal, timeout });
    return untilAbandoned(ctx, (signal) =>
      this.#visit(ctx, { signal, onProgress: progressTo(ctx), elicit }, this.serving.era === 'legacy', work),
    );
  }

  /** For one that a 2026 client makes again with each answer. `claim` is what it must ask for again. */
  async asking<Result>(
    claim: string,
    ctx: ServerContext,
    is: (value: unknown) => value is Result,
    work: (visit: Visit) => Promise<Result>,
  ): Promise<Result | InputRequiredResult> {
    if (this.serving.era === 'legacy') return this.plain(ctx, work);
    const reply = await this.rounds.serve(claim, ctx, async (exchange) => ({
      content: [],
      structuredContent: await this.#visit(ctx, exchange, true, work),
    }));
    if (isInputRequiredResult(reply)) return reply;
    if (is(reply.structuredContent)) return reply.structuredContent;
    throw badParams('This requestState belongs to another request.');
  }

  #visit<Result>(
    ctx: ServerContext,
    { signal, onProgress, elicit }: Exchange,
    canAsk: boolean,
    work: (visit: Visit) => Promise<Result>,
  ): Promise<Result> {
    const { serving } = this;
    const client = clientOf(serving, ctx);
    const { core, owner } = serving;
    const asking = askingOf(
      canAsk ? client : { ...client, capabilities: undefined },
      revisionOf(serving, ctx),
    );
    const timeoutMs = Math.min(serving.options.consentTimeoutMs ?? 120_000, NO_TIMEOUT);
    const options: RequestOptions = {
      signal,
      onProgress,
      sharesSession: serving.sharesSession,
      meta: metaOf(ctx),
      takesForm: ({ fields }) => !fields.some(isSecret),
      ...(asking.modes.form && { onInteraction: formsVia(elicit, asking) }),
      ...(!asking.whyNotAsked && { onConsent: consentVia(elicit, asking.approver, timeoutMs, owner.clock) }),
      onStarted(record) {
        if (ctx.mcpReq._meta?.progressToken === undefined) return;
        const pulse = new Pulse(owner.clock, onProgress);
        follow(core, record, () => pulse.set(awaitedIn(record)));
      },
    };
    return visitOf(serving, client, options, work).catch((error) => {
      throw refusalFor(serving.era, error);
    });
  }
}
