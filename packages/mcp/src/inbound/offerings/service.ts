import { ProtocolError } from '@modelcontextprotocol/client';
import type { Service, ServiceContext, ToolContext } from 'capbroker/provider';
import type { Core, Errand } from '#host';
import { NotBegunError, OutcomeUnknownError, randomId } from '#protocol';
import type { RequestOptions } from '../../offerings/offerings.js';
import { explain } from '../explain.js';

interface Pending extends Pick<RequestOptions, 'sessionId' | 'meta'> {
  work(ctx: ToolContext): Promise<unknown>;
  refusal?: ProtocolError;
}

/** The host lets an errand ask forms, which a service's type does not promise. */
const canAsk = (ctx: ServiceContext): ctx is ToolContext => 'ask' in ctx;

/**
 * The service by which a request that is not for a tool becomes a call on the host. Both of its ends are in this
 * process, so only the result travels. A call that `run` did not start finds no work, and so none goes unjudged.
 */
export class ErrandService implements Service {
  readonly serviceId = 'mcp';
  /** It names this server's service among those of the others. */
  readonly version = randomId(8);
  readonly methods = { request: (_input: unknown, ctx: ServiceContext) => this.#serve(ctx) };
  readonly #pending = new Map<string, Pending>();

  constructor(private readonly core: Core) {}

  /** Rejects with the server's own error if that was its reply, and otherwise as the call did. */
  async run(
    about: Omit<Errand, 'service'>,
    options: RequestOptions,
    work: Pending['work'],
  ): Promise<unknown> {
    const service = { serviceId: this.serviceId, version: this.version, method: 'request' };
    const { record, outcome } = this.core.startErrand({ ...about, service }, options);
    const pending: Pending = { work, sessionId: options.sessionId, meta: record.sentContext.meta };
    this.#pending.set(record.invocationId, pending);
    options.onStarted?.(record);
    try {
      return (await outcome).structuredContent;
    } catch (error) {
      throw pending.refusal ?? error;
    } finally {
      this.#pending.delete(record.invocationId);
    }
  }

  async #serve(ctx: ServiceContext): Promise<unknown> {
    const pending = this.#pending.get(ctx.invocationId);
    if (!pending || !canAsk(ctx)) throw new NotBegunError('this service is for the gateway alone');
    const { invocationId, signal, progress, ask, masksSecrets, turnId, toolCallId, cwd } = ctx;
    const { sessionId, meta } = pending;
    try {
      return await pending.work({
        invocationId,
        signal,
        progress,
        ask,
        masksSecrets,
        turnId,
        toolCallId,
        cwd,
        sessionId,
        meta,
      });
    } catch (error) {
      if (error instanceof ProtocolError) pending.refusal = error;
      if (error instanceof ProtocolError || error instanceof NotBegunError) throw error;
      throw new OutcomeUnknownError('connection_lost', `its MCP server gave no result: ${explain(error)}`);
    }
  }
}
