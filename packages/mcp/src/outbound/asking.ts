// Forms and permission requests, put to an MCP client as elicitations.
import { SdkError, SdkErrorCode } from '@modelcontextprotocol/server';
import type { InteractionHandler, Permission, PermissionHandler } from 'capbroker/host';
import * as z from 'zod';
import { argumentsText, askerOf, messageWithUrl } from '#display';
import {
  answerSchema,
  type Caller,
  type Clock,
  hasRight,
  isRecord,
  jsonSchemaOfFields,
  messageOf,
  onAbort,
} from '#protocol';
import { NO_TIMEOUT } from '../sdk.js';

/** Sends `elicitation/create`. It rejects as soon as `signal` aborts. */
export type Elicit = (
  params: Record<string, unknown>,
  signal: AbortSignal,
  timeoutMs: number,
) => Promise<unknown>;

export const replySchema = z.object({
  action: z.enum(['accept', 'decline', 'cancel']),
  content: z.record(z.string(), z.unknown()).nullish(),
});

/** What a client has declared that it can show. A bare `elicitation: {}` means forms. */
export function modesOf(capabilities: unknown): { form: boolean; url: boolean } {
  const declared = isRecord(capabilities) && capabilities.elicitation;
  if (!isRecord(declared)) return { form: false, url: false };
  return { form: 'form' in declared || !('url' in declared), url: 'url' in declared };
}

export function formsVia(elicit: Elicit, showsUrls: boolean): InteractionHandler {
  return async ({ message, requester, fields, url }, { signal, interactionId }) => {
    const _meta = { 'capbroker/requester': requester };
    const params =
      url !== undefined && showsUrls
        ? { mode: 'url', message, url, elicitationId: interactionId, _meta }
        : {
            mode: 'form',
            message: messageWithUrl(message, url),
            requestedSchema: jsonSchemaOfFields(fields),
            _meta,
          };
    const { action, content } = replySchema.parse(await elicit(params, signal, NO_TIMEOUT));
    const given = fields.flatMap(({ name }) =>
      content && Object.hasOwn(content, name) && content[name] !== null ? [[name, content[name]]] : [],
    );
    return answerSchema.parse({ action, values: Object.fromEntries(given) });
  };
}

/** It has no default, so that a client which accepts every form untouched has not said yes. */
const CONSENT_SCHEMA = jsonSchemaOfFields([
  { kind: 'boolean', name: 'allow', label: 'Allow this call', required: true },
]);

function refusalIn(reply: unknown): string | undefined {
  const { action, content } = replySchema.parse(reply);
  if (action === 'cancel') return 'cancelled';
  if (action === 'decline' || content?.allow === false) return 'declined';
  return content?.allow === true ? undefined : 'accepted without allow: true';
}

/** Why a client is not asked for consent to its own calls, if it is not. One with no caller speaks for the app. */
export function whyNoConsent({ form }: { form: boolean }, caller: Caller | undefined): string | undefined {
  if (caller && !hasRight(caller, 'approve'))
    return `${caller.id} does not have the role approve, so this MCP client was not asked for permission.`;
  return form
    ? undefined
    : 'This MCP client did not declare elicitation, so it could not be asked for permission.';
}

/** Asks the client for permission. It never throws, and only an explicit yes is one. */
export function consentVia(
  elicit: Elicit,
  approver: string,
  timeoutMs: number,
  clock: Clock,
): PermissionHandler {
  const who = { by: 'connector', approver, surface: 'mcp' } as const;
  return async (call, { signal }): Promise<Permission> => {
    const stop = new AbortController();
    const unwatch = onAbort(signal, () => stop.abort('withdrawn'));
    const cancelTimer = clock.scheduleTimeout(() => stop.abort('timed_out'), timeoutMs, {
      purpose: 'permission',
    });
    const message = `Allow ${askerOf(call)} to run with these arguments?\n${argumentsText(call.args, 4_000)}`;
    const reason = await elicit(
      { mode: 'form', message, requestedSchema: CONSENT_SCHEMA },
      stop.signal,
      timeoutMs,
    )
      .then(refusalIn)
      .catch((error) => {
        if (stop.signal.aborted) return String(stop.signal.reason);
        return error instanceof SdkError && error.code === SdkErrorCode.RequestTimeout
          ? 'timed_out'
          : `error: ${messageOf(error)}`;
      });
    cancelTimer();
    unwatch();
    return { ...who, decision: reason === undefined ? 'allow' : 'deny', reason };
  };
}
