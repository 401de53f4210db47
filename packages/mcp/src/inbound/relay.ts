import {
  type CallToolResult,
  type InputRequiredResult,
  isInputRequiredResult,
  type Tool as McpTool,
  ProtocolError,
  ProtocolErrorCode,
  SdkError,
  SdkErrorCode,
  UrlElicitationRequiredError,
} from '@modelcontextprotocol/client';
import { toolResult } from 'capbroker/provider';
import * as z from 'zod';
import {
  OutcomeUnknownError,
  onAbort,
  pause,
  systemClock,
  type ToolResult,
  toJson,
  waitAtMost,
} from '#protocol';
import { resultFromMcp } from '../content.js';
import { NO_TIMEOUT } from '../sdk.js';
import type { Connection } from './connection.js';
import { requestOwner } from './delivery.js';
import { elicit } from './elicitation.js';
import { explain } from './explain.js';
import type { Lane } from './lane.js';
import { confirmLoss } from './liveness.js';
import type { RelayedCall } from './relayed-call.js';

/** MCP has no word for it, so the server will have told of a refusal. */
const UNASKED =
  'Note from capbroker: the tool asked a question, and there was nobody to show it to. No person declined it.';
/** Between rounds in which a server asks nothing, and only wants to be called again. */
const POLL_MS = 250;
/** Time for a dying child's exit code and last words to arrive. */
const EPITAPH_MS = 2_000;

const argumentsSchema = z.record(z.string(), z.unknown());

async function request(
  { client, overHttp }: Connection,
  { ctx }: RelayedCall,
  toolDefinition: McpTool,
  params: object,
): Promise<CallToolResult | InputRequiredResult> {
  ctx.signal.throwIfAborted();
  const stop = new AbortController();
  const unwatch = onAbort(ctx.signal, () => stop.abort('The call was cancelled.'));
  let settled = false;
  const onStreamEnd = () => settled || stop.abort('its reply ended early');
  const send = () =>
    client.callTool(
      { name: toolDefinition.name, ...params },
      {
        toolDefinition,
        signal: stop.signal,
        timeout: NO_TIMEOUT,
        allowInputRequired: true,
        onprogress: ({ progress, total, message }) => ctx.progress({ current: progress, total, message }),
      },
    );
  // Only where it is needed: once used, async context slows every promise in the process.
  return (overHttp ? requestOwner.run({ ctx, onStreamEnd }, send) : send()).finally(() => {
    settled = true;
    unwatch();
  });
}

/** In the 2026 revision a server asks by returning early, and goes on when it is called with the answers. */
async function converse(
  connection: Connection,
  call: RelayedCall,
  definition: McpTool,
  args: unknown,
): Promise<CallToolResult> {
  const opening = { arguments: argumentsSchema.parse(toJson(args)) };
  let reply = await request(connection, call, definition, opening);
  while (isInputRequiredResult(reply)) {
    const answers = [];
    for (const [key, { method, params }] of Object.entries(reply.inputRequests ?? {})) {
      if (method !== 'elicitation/create')
        throw new ProtocolError(
          ProtocolErrorCode.MethodNotFound,
          `its server needs ${method}, which capbroker does not offer`,
        );
      answers.push([key, await elicit(call, params)]);
    }
    if (answers.length === 0) await pause(systemClock, POLL_MS, 'request', call.ctx.signal);
    const inputResponses = answers.length > 0 ? Object.fromEntries(answers) : undefined;
    reply = await request(connection, call, definition, {
      ...opening,
      inputResponses,
      requestState: reply.requestState,
    });
  }
  return reply;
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

async function lossOf(error: unknown, { connection, calls }: Lane): Promise<OutcomeUnknownError> {
  const { client, overHttp, ended, stop } = connection;
  const isLost =
    overHttp && client.transport && (await confirmLoss(error, client, () => calls.size === 1, stop));
  const hasEnded =
    (isLost || !client.transport) && (await waitAtMost(systemClock, ended, EPITAPH_MS, 'shutdown'));
  return new OutcomeUnknownError(
    'connection_lost',
    `its MCP server was lost: ${hasEnded && !isLost ? await ended : explain(error)}`,
  );
}

/** Calls the tool once. If no reply comes, the outcome is unknown, and the request is never sent again. */
export async function relay(
  lane: Lane,
  call: RelayedCall,
  definition: McpTool,
  args: unknown,
): Promise<ToolResult> {
  const reply = await converse(lane.connection, call, definition, args).catch(async (error) => {
    if (error instanceof UrlElicitationRequiredError) return showRequiredSteps(call, error);
    throw isReply(error) || call.ctx.signal.aborted ? error : await lossOf(error, lane);
  });
  const result = resultFromMcp(reply);
  if (call.wentUnasked) result.content.push({ type: 'text', text: UNASKED });
  return toolResult(result);
}
