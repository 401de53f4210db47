// Who may decide a permission request, and what the editor is told while it waits for someone else.
import type { SessionUpdate } from '@agentclientprotocol/sdk';
import { type PendingPermission, persist, ServerClient, ServerError } from 'capbroker/client';
import { whyNotDecider } from '#contract';
import { inert, SERVER_TOKEN } from '#protocol';
import type { SessionContext } from './context.js';
import { failure } from './errors.js';
import { words } from './transcript.js';

/** Whether the editor's person may. It is asked each time, since roles can change. */
export async function mayDecide(
  request: PendingPermission,
  signal: AbortSignal,
  { server, clock }: SessionContext,
): Promise<boolean> {
  const me = await persist(() => new ServerClient(server).me({ signal }), signal, clock).catch((error) => {
    // A server too old for that route has no users.
    if (error instanceof ServerError && error.status === 404) return SERVER_TOKEN;
    throw error;
  });
  return whyNotDecider(me, request) === undefined;
}

/** Throws if nobody else could ever decide. */
export function waitingFor(
  { callId, approvers }: PendingPermission,
  { isPrivate }: SessionContext,
): SessionUpdate {
  const who = approvers ? inert(approvers.join(' or ')) : 'someone with the role approve';
  if (isPrivate)
    throw failure({
      code: 'unsupported_interaction',
      message: `A tool needs the approval of ${who}, and nobody else can reach this agent's host. The turn was stopped. List an approver in the config's users, and give the agent --inspect.`,
    });
  return {
    sessionUpdate: 'tool_call_update',
    toolCallId: callId,
    status: 'pending',
    content: [words(`Waiting for approval by ${who}.`)],
  };
}
