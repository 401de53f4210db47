import type { CallToolRequestParams, CallToolResult, ServerContext } from '@modelcontextprotocol/server';
import type { AdapterCallOptions, StartedCall } from '#host';
import { isSecret } from '#protocol';
import { type Asking, askingOf } from './asking.js';
import type { Exchange } from './exchange.js';
import { failureOf } from './failure.js';
import { hostNameOf } from './latecomers.js';
import { keepHintsInSight, nameInSight, type Wish } from './naming.js';
import { revisionOf } from './revision.js';
import { type Client, clientOf, type RequestContext, type Serving } from './serving.js';
import { metaOf, resultFor } from './translation.js';

/** A call that is ready for the host. */
export interface Prepared {
  readonly name: string;
  readonly args: unknown;
  readonly options: Pick<AdapterCallOptions, 'sharesSession' | 'caller' | 'meta' | 'takesForm'> & {
    readonly sessionId: string;
  };
  /** To be called once the host has it. */
  onStart(started: StartedCall): void;
  /** What the client is told when it ends. */
  replyTo(started: StartedCall): Promise<CallToolResult>;
}

/** One `tools/call`, whether it is answered with a result or with a task. */
export class ToolRequest<Context extends RequestContext = ServerContext> {
  readonly client: Client;
  readonly asking: Asking;

  constructor(
    readonly serving: Serving,
    readonly ctx: Context,
    private readonly params: CallToolRequestParams,
  ) {
    this.client = clientOf(serving, ctx);
    this.asking = askingOf(this.client, revisionOf(serving, ctx));
  }

  /** Within the client's session. `work` is called in the same turn as the check of what the client may see. */
  run(
    stop: Pick<Exchange, 'signal'>,
    work: (call: Prepared) => Promise<CallToolResult>,
  ): Promise<CallToolResult> {
    const { serving, ctx, params } = this;
    const { clientName, caller, session } = this.client;
    return session.use(caller, async (sessionId) => {
      const wish: Wish = { name: params.name, clientName, caller, sessionId };
      const tell = (code: string) =>
        serving.options.onUnrouted?.({ name: params.name, caller, sessionId, code });
      const name = nameInSight(serving, wish, await hostNameOf(serving, params.name, sessionId, stop));
      if (typeof name !== 'string') {
        tell('unknown_tool');
        throw name;
      }
      return work({
        name,
        args: params.arguments ?? {},
        options: {
          sessionId,
          sharesSession: serving.sharesSession,
          caller,
          meta: metaOf(ctx),
          // MCP forbids asking for a secret in a form, which would pass through the client.
          takesForm: ({ fields }) => !fields.some(isSecret),
        },
        onStart: ({ record: { target, outcome } }) =>
          !target && outcome && 'error' in outcome && tell(outcome.error.code),
        replyTo: ({ record, outcome }) =>
          outcome.then(
            (result) => resultFor(serving, ctx, result, record.target?.info),
            (error) => {
              if (!record.target) keepHintsInSight(serving, wish, name, error);
              return failureOf(error, record, this.asking.whyNotAsked);
            },
          ),
      });
    });
  }
}
