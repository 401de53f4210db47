import { type InputResponses, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import { elicit } from './elicitation.js';
import type { Lane } from './pool/lane.js';
import type { RelayedCall } from './relayed-call.js';
import { rootsOf } from './roots.js';

type Wanted = readonly (readonly [key: string, request: { method: string; params?: unknown }])[];

/** Answers what a 2026 server wants to know before it goes on. */
export async function answerInputs(lane: Lane, call: RelayedCall, wanted: Wanted): Promise<InputResponses> {
  const answers = [];
  for (const [key, { method, params }] of wanted) {
    if (method === 'elicitation/create') answers.push([key, await elicit(call, params)]);
    else if (method === 'roots/list' && lane.fittings.roots.isGiven) answers.push([key, rootsOf(call.cwd)]);
    else
      throw new ProtocolError(
        ProtocolErrorCode.MethodNotFound,
        `its server needs ${method}, which capbroker does not offer`,
      );
  }
  return Object.fromEntries(answers);
}
