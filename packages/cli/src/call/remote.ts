import {
  type PendingPermission,
  type PendingRequest,
  persist,
  ServerClient,
  ServerError,
  SessionClient,
} from 'capbroker/client';
import type { terminalForms, terminalPermissions } from 'capbroker/ui';
import { whyNotDecider } from '#contract';
import { inert, messageOf, type Progress, type ToolResult } from '#protocol';
import { hostNameAmong, mayBeShown } from './tool-name.js';

/** How the person at this terminal is reached. */
export interface Surface {
  readonly onInteraction: ReturnType<typeof terminalForms>;
  readonly onPermission: ReturnType<typeof terminalPermissions>;
  onProgress(progress: Progress): void;
}

interface RemoteCall extends Surface {
  readonly url: string;
  readonly token: string;
  /** Without one, the call gets a session that is deleted afterwards. */
  readonly sessionId: string | undefined;
  readonly signal: AbortSignal;
}

/** Time for deleting the session, on the way out. */
const FAREWELL_MS = 5_000;

/** Why the holder of the token may not decide this request, if they may not. */
async function whyNotMine(request: PendingPermission, { url, token }: RemoteCall, signal: AbortSignal) {
  const server = new ServerClient({ url, token });
  try {
    return whyNotDecider(await persist(() => server.me({ signal }), signal), request);
  } catch (error) {
    // An earlier server has no such route, and no users.
    if (error instanceof ServerError && error.code === 'not_found') return undefined;
    throw error;
  }
}

async function answer(
  client: SessionClient,
  request: PendingRequest,
  signal: AbortSignal,
  options: RemoteCall,
): Promise<void> {
  const tell = (line: string) => void process.stderr.write(`capbroker: ${line}\n`);
  const waitForOthers = () => tell(`waiting for an answer in session ${client.id}, at ${options.url}`);
  if ('form' in request) {
    const given = await options.onInteraction(request.form, { signal });
    if ('reason' in given && options.sessionId !== undefined) return waitForOthers();
    return persist(() => client.answer(request.interactionId, given, { signal }), signal);
  }
  const why = await whyNotMine(request, options, signal);
  if (why) return tell(`waiting for someone else to approve this call, at ${options.url}: ${inert(why)}.`);
  const { by, ...given } = await options.onPermission(request, { signal });
  if (signal.aborted) return;
  if (by !== 'nobody')
    await persist(() => client.respondToPermission(request.requestId, given, { signal }), signal);
  else if (options.sessionId !== undefined) waitForOthers();
  else {
    tell(
      'this tool needs permission, and there is no terminal to ask in. Pass --yes, or --session to answer elsewhere.',
    );
    await client.cancelCall(request.callId);
  }
}

function show(
  client: SessionClient,
  request: PendingRequest,
  closed: AbortSignal,
  options: RemoteCall,
): void {
  answer(client, request, closed, options).catch((error) => {
    if (closed.aborted || (error instanceof ServerError && error.code === 'already_resolved')) return;
    process.stderr.write(`capbroker: the answer was not taken: ${inert(messageOf(error))}\n`);
    client.cancelCall(request.callId).catch(() => {});
  });
}

/** Calls a tool on a running server, and shows its forms here. Aborting the signal cancels the call. */
export async function callRemote(tool: string, args: object, options: RemoteCall): Promise<ToolResult> {
  const { url, token, sessionId: id, signal, onProgress } = options;
  const client = await SessionClient.createOrAttach({
    url,
    token,
    id,
    cwd: process.cwd(),
    surface: 'terminal',
    signal,
  });
  try {
    const onRequest = (request: PendingRequest, closed: AbortSignal) =>
      show(client, request, closed, options);
    const listTools = () => new ServerClient({ url, token }).tools({ signal, sessionId: client.id });
    const name = mayBeShown(tool) ? hostNameAmong(await persist(listTools, signal), tool) : tool;
    return await client.run(name, args, { signal, onProgress, onRequest });
  } finally {
    if (id === undefined) await client.delete({ signal: AbortSignal.timeout(FAREWELL_MS) }).catch(() => {});
  }
}
