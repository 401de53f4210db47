import { modelSafeName } from 'capbroker/host';
import { messageOf } from '#protocol';
import type { Turn } from '../options.js';
import { cut } from './output.js';
import { failure, noteOf, type Outcome, outcomeOf, type Request, type Step, type Words } from './steps.js';

interface Started {
  readonly request: Request;
  readonly outcome: Promise<Outcome>;
}

/** Resolves once the call has an id, or has been refused without one. */
function start(request: Request, turn: Turn): Promise<Started> {
  const refused = (refusal: string, detail = '') => ({
    request: { ...request, refusal },
    outcome: Promise.resolve(failure(refusal + detail)),
  });
  const tool = turn.tools.find((one) => modelSafeName(one) === request.toolName);
  if (!tool) return Promise.resolve(refused('Nothing was called: there is no tool of that name.'));
  if (request.refusal) return Promise.resolve(refused(request.refusal, request.detail));
  return new Promise((resolve) => {
    const onStart = (callId: string) =>
      queueMicrotask(() => resolve({ request: { ...request, callId }, outcome }));
    // A failed call's message tells the model whether the tool may have run.
    const outcome = turn
      .call(`${tool.provider}/${tool.name}`, request.input, { onStart })
      .then(outcomeOf, (error) => failure(messageOf(error)));
    void outcome.then(() => resolve({ request, outcome }));
  });
}

/** Runs a reply's calls side by side. It is remembered as they start: their secrets are known, and a crash loses no id. */
export async function carryOut(
  parts: readonly (Words | Request)[],
  turn: Turn,
  { model, maxTextChars }: { readonly model: string; readonly maxTextChars: number },
): Promise<Step> {
  const begun = await Promise.all(
    parts.map((part) => (part.type === 'tool-call' ? start(part, turn) : part)),
  );
  turn.remember?.(
    noteOf(
      model,
      begun.map((part) => ('request' in part ? part.request : part)),
    ),
  );
  return Promise.all(
    begun.map(async (part) => {
      if (!('request' in part)) return part;
      const outcome = await part.outcome;
      return { ...part.request, outcome: { ...outcome, text: cut(outcome.text, maxTextChars) } };
    }),
  );
}
