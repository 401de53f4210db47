import type { Tool } from 'capbroker/provider';
import type { Core } from '#host';
import { AS_GIVEN } from '../meta.js';
import type { Carrier } from './carrier.js';
import { judgedBy } from './judged.js';
import type { Listed } from './list.js';
import type { ConnectMcpOptions } from './options.js';
import { relay } from './relay.js';
import { inputOf, outputOf } from './schemas.js';

function toolOf(listed: Listed, carrier: Carrier, options: ConnectMcpOptions, core: Core | undefined): Tool {
  const { name, title, description = title, inputSchema: input, outputSchema: output } = listed;
  const hints = options.trustAnnotations ? listed.annotations : undefined;
  return {
    name,
    description,
    input: inputOf(
      input,
      () => core && judgedBy(core.workings.calls.defaults, { provider: options.name, name }),
    ),
    output: output && outputOf(output),
    readOnly: hints?.readOnlyHint,
    idempotent: hints?.idempotentHint,
    meta: { [AS_GIVEN]: listed.asGiven },
    run: (args, ctx) => carrier.carry(name, ctx, (lane, call) => relay(lane, call, listed, args)),
  };
}

/** Any call signs in on its way to a lane, and a lane lists the tools as it opens. This one does nothing else. */
function signInTool(carrier: Carrier, server: string): Tool {
  const content = [{ type: 'text' as const, text: `Signed in. The tools of ${server} are now listed.` }];
  return {
    name: 'sign_in',
    description: `Has the person sign in to ${server} in a browser. Its other tools are listed once they have.`,
    run: (_args, ctx) => carrier.carry('sign_in', ctx, async () => ({ content })),
  };
}

/** What to publish for a server's list, or for a server that will not give one until a person has signed in. */
export function toolsFor(
  listed: readonly Listed[] | undefined,
  carrier: Carrier,
  options: ConnectMcpOptions,
  core?: Core,
): Tool[] {
  const { name, filterTools = () => true } = options;
  if (!listed) return [signInTool(carrier, name)];
  return listed.filter((tool) => filterTools(tool.name)).map((tool) => toolOf(tool, carrier, options, core));
}
