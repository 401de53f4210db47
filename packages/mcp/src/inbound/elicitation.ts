import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import * as z from 'zod';
import {
  describeIssues,
  type Field,
  fieldsFromJsonSchema,
  isRecord,
  type JsonSchema,
  messageOf,
  parseFormRequest,
} from '#protocol';
import type { RelayedCall } from './relayed-call.js';

const paramsSchema = z.union([
  z.object({ mode: z.literal('url'), message: z.string().default(''), url: z.string() }),
  z.object({ message: z.string().default(''), requestedSchema: z.record(z.string(), z.unknown()).nullish() }),
]);

/** JSON Schema lets a default break its own rules, such as `""` for an email. That costs the default, and not the form. */
function fieldsOf(schema: JsonSchema): Field[] {
  return Object.entries(isRecord(schema.properties) ? schema.properties : {}).flatMap(([name, property]) => {
    const fieldOf = (one: unknown) => fieldsFromJsonSchema({ ...schema, properties: { [name]: one } });
    try {
      return fieldOf(property);
    } catch (error) {
      if (!isRecord(property)) throw error;
      return fieldOf({ ...property, default: undefined });
    }
  });
}

function formOf(params: unknown) {
  try {
    const request = paramsSchema.parse(params);
    const { message } = request;
    const form =
      'url' in request
        ? { message, url: request.url }
        : { message, fields: fieldsOf(request.requestedSchema ?? {}) };
    const checked = parseFormRequest(form);
    if (!checked.success) throw new TypeError(describeIssues(checked.error.issues));
    return form;
  } catch (error) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `This cannot be shown: ${messageOf(error)}`);
  }
}

/** Puts an elicitation to the person as a form of this call, and gives the `ElicitResult`. */
export async function elicit(call: RelayedCall, params: unknown, signal?: AbortSignal) {
  const form = formOf(params);
  call.asking++;
  const answer = await call.ctx
    .ask(form, { signal })
    .catch(() => ({ action: 'cancel' as const, reason: undefined }));
  call.asking--;
  if (answer.action === 'accept')
    return 'url' in form ? { action: answer.action } : { action: answer.action, content: answer.values };
  call.wentUnasked ||= answer.reason === 'unattended';
  return { action: answer.action, ...(answer.reason && { _meta: { 'capbroker/reason': answer.reason } }) };
}
