import type { CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import { isSecret } from '#protocol';
import { NO_TIMEOUT } from '../sdk.js';
import { consentVia, formsVia, modesOf, replySchema, whyNoConsent } from './asking.js';
import type { Clients } from './clients.js';
import { type Exchange, onAbandon, progressTo, type Run } from './exchange.js';
import { failureOf } from './failure.js';
import { hostNameOf } from './latecomers.js';
import { Rounds } from './rounds.js';
import { clientOf, type Serving, type Setting } from './serving.js';
import { metaOf, resultFor } from './translation.js';

/** In the 2025 revision a call's elicitations are requests of ours, sent while it is open. */
function serveAtOnce(ctx: ServerContext, run: Run): Promise<CallToolResult> {
  const stop = new AbortController();
  const unwatch = onAbandon(ctx, () => stop.abort());
  return run({
    signal: stop.signal,
    onProgress: progressTo(ctx),
    elicit: (params, signal, timeout) =>
      ctx.mcpReq.send({ method: 'elicitation/create', params }, replySchema, { signal, timeout }),
  }).finally(unwatch);
}

/** The calls of a gateway's clients. */
export class ToolCalls {
  readonly rounds: Rounds;
  readonly #consentTimeoutMs: number;

  constructor({ options, owner }: Setting, clients: Clients) {
    const { consentTimeoutMs = 120_000 } = options;
    if (!(typeof consentTimeoutMs === 'number' && consentTimeoutMs > 0))
      throw new RangeError('consentTimeoutMs must be a positive number of milliseconds.');
    this.#consentTimeoutMs = Math.min(consentTimeoutMs, NO_TIMEOUT);
    this.rounds = new Rounds(owner.clock, clients.terms.abandonedMs);
  }

  serve(serving: Serving): void {
    const { server, era, core, owner, sharesSession } = serving;
    server.setRequestHandler('tools/call', ({ params }, ctx) => {
      const { clientName, capabilities, caller, session } = clientOf(serving, ctx);
      const modes = modesOf(capabilities);
      const whyNotAsked = whyNoConsent(modes, caller);
      const approver = caller?.id ?? `connector ${clientName}`;
      const call = async ({ signal, elicit, onProgress }: Exchange, sessionId: string) => {
        const name = await hostNameOf(serving, params.name, sessionId, signal);
        const { record, outcome } = core.start(name, params.arguments ?? {}, {
          sessionId,
          sharesSession,
          caller,
          meta: metaOf(ctx),
          signal,
          onProgress,
          // MCP forbids asking for a secret in a form, which would pass through the client.
          takesForm: ({ fields }) => !fields.some(isSecret),
          ...(modes.form && { onInteraction: formsVia(elicit, modes.url) }),
          ...(!whyNotAsked && {
            onConsent: consentVia(elicit, approver, this.#consentTimeoutMs, owner.clock),
          }),
        });
        return outcome.then(
          (result) => resultFor(serving, ctx, result),
          (error) => failureOf(error, record, whyNotAsked),
        );
      };
      const run: Run = (exchange) => session.use(caller, (sessionId) => call(exchange, sessionId));
      return era === 'modern' ? this.rounds.serve(params.name, ctx, run) : serveAtOnce(ctx, run);
    });
  }

  close(): void {
    this.rounds.close();
  }
}
