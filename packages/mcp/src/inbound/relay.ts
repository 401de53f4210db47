import {
  type CallToolRequestParams,
  type CallToolResult,
  isInputRequiredResult,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/client';
import * as z from 'zod';
import {
  messageOf,
  NotBegunError,
  OutcomeUnknownError,
  pause,
  systemClock,
  toJson,
  waitAtMost,
} from '#protocol';
import { passedOn } from '../meta.js';
import { isPlainRecord } from '../plain.js';
import { elicit } from './elicitation.js';
import { explain } from './explain.js';
import { answerInputs } from './inputs.js';
import type { Listed } from './list.js';
import type { Lane } from './pool/lane.js';
import { detailed } from './reading/own-error.js';
import type { RelayedCall } from './relayed-call.js';
import { account, request } from './request.js';
import { finishTask, runAsTask } from './tasks.js';

/** Between rounds in which a server asks nothing, and only wants to be called again. */
const POLL_MS = 250;
/** Time for a dying child's exit code and last words to arrive. */
const EPITAPH_MS = 2_000;

const argumentsSchema = z.record(z.string(), z.unknown());

const definitionOf = ({ name, inputSchema }: Listed) => ({
  name,
  inputSchema: { ...inputSchema, type: 'object' as const },
});

/** In the 2025 revisions a call is one request, unless its tool must be a task. */
function callOnce(
  lane: Lane,
  call: RelayedCall,
  tool: Listed,
  params: CallToolRequestParams,
): Promise<CallToolResult> {
  const { client, shortcut } = lane.connection;
  if (tool.execution?.taskSupport === 'required') return runAsTask(lane, call, params);
  if (shortcut) return account(lane, call, () => shortcut.call(params, call.ctx));
  return request(lane, call, (options) =>
    client.callTool(params, { ...options, toolDefinition: definitionOf(tool) }),
  );
}

/** In the 2026 revision a server asks by returning early, and goes on when it is called with the answers. */
async function converse(
  lane: Lane,
  call: RelayedCall,
  tool: Listed,
  opening: CallToolRequestParams,
): Promise<CallToolResult> {
  const toolDefinition = definitionOf(tool);
  for (let round = {}; ; ) {
    const params = { ...opening, ...round };
    const reply = await request(lane, call, (options) =>
      lane.fittings.tasks.callTool(params, { ...options, toolDefinition, allowInputRequired: true }),
    );
    if (reply.kind === 'task') return finishTask(lane, call, reply.task);
    const { result } = reply;
    if (!isInputRequiredResult(result)) return result;
    const wanted = Object.entries(result.inputRequests ?? {});
    if (wanted.length === 0) await pause(systemClock, POLL_MS, 'request', call.ctx.signal);
    const inputResponses = wanted.length > 0 ? await answerInputs(lane, call, wanted) : undefined;
    round = { inputResponses, requestState: result.requestState };
  }
}

/** A 2025 server may refuse a call until a step has been done in a browser. Calling again is left to the caller. */
async function showRequiredSteps(
  call: RelayedCall,
  { elicitations, message }: UrlElicitationRequiredError,
): Promise<CallToolResult> {
  let done = true;
  for (const step of elicitations) done &&= (await elicit(call, step)).action === 'accept';
  const next = done
    ? 'The person has been sent to that page. Call the tool again.'
    : 'That step was not done.';
  return { isError: true, content: [{ type: 'text', text: `${message}\n${next}` }] };
}

const isReply = (error: unknown) =>
  error instanceof ProtocolError || (error instanceof SdkError && error.code === SdkErrorCode.InvalidResult);

async function lossOf(error: unknown, { connection, loss }: Lane): Promise<OutcomeUnknownError> {
  const { client, ended } = connection;
  const hasEnded =
    !loss && !client.transport && (await waitAtMost(systemClock, ended, EPITAPH_MS, 'shutdown'));
  const what = loss || !client.transport ? 'was lost' : 'gave no result';
  // A later round's refusal is worded as if it were the whole call's.
  const cause = (error instanceof NotBegunError && error.cause) || error;
  return new OutcomeUnknownError(
    'connection_lost',
    `its MCP server ${what}: ${hasEnded ? await ended : (loss?.why ?? explain(cause))}`,
  );
}

/**
 * Calls the tool once. A `NotBegunError` says that the server did not get the call. Otherwise, if no reply comes, the
 * outcome is unknown, and the request is never sent again.
 */
export async function relay(
  lane: Lane,
  call: RelayedCall,
  tool: Listed,
  args: unknown,
): Promise<CallToolResult> {
  const { switchboard } = lane.fittings;
  const progressToken = switchboard.add(call);
  let wasCut = false;
  try {
    const json = toJson(args);
    const params = {
      name: tool.name,
      arguments: isPlainRecord(json) ? json : argumentsSchema.parse(json),
      _meta: { progressToken, ...passedOn(call.ctx.meta && toJson(call.ctx.meta)) },
    };
    return await (lane.isModern ? converse : callOnce)(lane, call, tool, params);
  } catch (error) {
    if (error instanceof UrlElicitationRequiredError) return await showRequiredSteps(call, error);
    if (!call.mayHaveBegun)
      throw error instanceof NotBegunError ? error : new NotBegunError(messageOf(error), { cause: error });
    wasCut = !isReply(error);
    // A server does not reply to a request that was cancelled, so nobody knows how far it got.
    if (call.ctx.signal.aborted) throw new OutcomeUnknownError('cancelled', messageOf(error));
    throw wasCut ? await lossOf(error, lane) : detailed(error);
  } finally {
    switchboard.remove(progressToken, wasCut);
  }
}
