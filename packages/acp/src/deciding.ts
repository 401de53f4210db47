// Who may decide a permission request, and what the editor is told while it waits for someone else.
import type { SessionUpdate, ToolCallContent } from '@agentclientprotocol/sdk';
import { type PendingPermission, persist, ServerClient, ServerError } from 'capbroker/client';
import { whyNotDecider } from '#contract';
import { termsOf, wholeArgumentsText } from '#display';
import { inert, SERVER_TOKEN } from '#protocol';
import type { SessionContext } from './context.js';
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

/** Editors render Markdown. No line of JSON or of terms begins with a backtick, so none can close the fence. */
const fenced = (language: string, text: string) => words(`\`\`\`${language}\n${text}\n\`\`\``);

/** Who asked and why, and all the arguments, since an editor need not show `rawInput`. */
export function detailsOf(request: PendingPermission): ToolCallContent[] {
  const terms = termsOf(request).join('\n');
  return [...(terms ? [fenced('text', terms)] : []), fenced('json', wholeArgumentsText(request.args))];
}

/** Throws if nobody else could ever decide. */
export function waitingFor(request: PendingPermission, { isPrivate }: SessionContext): SessionUpdate {
  const { callId, approvers } = request;
  const who = approvers ? inert(approvers.join(' or ')) : 'someone with the role approve';
  if (isPrivate)
    throw new Error(
      `A tool needs the approval of ${who}, and nobody else can reach this agent's host. List an approver in the config's users, and give the agent --inspect.`,
    );
  return {
    sessionUpdate: 'tool_call_update',
    toolCallId: callId,
    content: [words(`Waiting for approval by ${who}.`), ...detailsOf(request)],
  };
}
