import type { Tool } from 'capbroker/provider';
import type { Limits } from '#protocol';
import type { Lanes } from './lanes.js';
import type { Listed } from './list.js';
import { relay } from './relay.js';
import { inputOf, outputOf } from './schemas.js';

export function toolOf(listed: Listed, lanes: Lanes, trusted: boolean, limits: Limits): Tool {
  const { name, title, description = title, inputSchema: input, outputSchema: output } = listed;
  const hints = trusted ? listed.annotations : undefined;
  return {
    name,
    description,
    input: inputOf(input),
    output: output && outputOf(output),
    readOnly: hints?.readOnlyHint,
    idempotent: hints?.idempotentHint,
    run(args, ctx) {
      const call = { tool: name, ctx, limits, asking: 0, wentUnasked: false };
      const definition = { name, inputSchema: { ...input, type: 'object' as const } };
      return lanes.carry(call, (lane) => relay(lane, call, definition, args));
    },
  };
}
