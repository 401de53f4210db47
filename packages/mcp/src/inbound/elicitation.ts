import { ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/client';
import * as z from 'zod';
import {
  describeIssues,
  describeLimit,
  type Field,
  fieldsFromJsonSchema,
  isRecord,
  type JsonSchema,
  type Limits,
  messageOf,
  parseFormRequest,
} from '#protocol';
import { AS_GIVEN } from '../meta.js';
import type { RelayedCall } from './relayed-call.js';

const paramsSchema = z.union([
  z.object({ mode: z.literal('url'), message: z.string().default(''), url: z.string() }),
  z.object({ message: z.string().default(''), requestedSchema: z.record(z.string(), z.unknown()).nullish() }),
]);

/** On a choice whose labels came as `enumNames`. */
const NAMED = { [AS_GIVEN]: { enumNames: true } };

/** JSON Schema lets a default break its own rules, such as `""` for an email. That costs the default, and not the form. */
function fieldsOf(schema: JsonSchema, limits: Limits): Field[] {
  const { type, $defs, definitions } = schema;
  const properties = isRecord(schema.properties) ? schema.properties : {};
  const names = Object.keys(properties);
  if (names.length > limits.maxFormFields)
    throw new RangeError(
      `a form of ${names.length} fields is over ${describeLimit(limits, 'maxFormFields')}`,
    );
  return names.flatMap((name) => {
    const property = properties[name];
    const required = Array.isArray(schema.required) && schema.required.includes(name) ? [name] : [];
    const fieldOf = (one: unknown) =>
      fieldsFromJsonSchema({ type, $defs, definitions, required, properties: { [name]: one } }).map(
        (field) =>
          field.kind === 'single_select' && isRecord(one) && one.enumNames
            ? { ...field, meta: NAMED }
            : field,
      );
    try {
      return fieldOf(property);
    } catch (error) {
      if (!isRecord(property)) throw error;
      return fieldOf({ ...property, default: undefined });
    }
  });
}

function formOf(params: unknown, limits: Limits) {
  try {
    const request = paramsSchema.parse(params);
    const { message } = request;
    const form =
      'url' in request
        ? { message, url: request.url }
        : { message, fields: fieldsOf(request.requestedSchema ?? {}, limits) };
    const checked = parseFormRequest(form);
    if (!checked.success) throw new TypeError(describeIssues(checked.error.issues));
    return form;
  } catch (error) {
    throw new ProtocolError(ProtocolErrorCode.InvalidParams, `This cannot be shown: ${messageOf(error)}`);
  }
}

/** Puts an elicitation to the person as a form of this call, and gives the `ElicitResult`. */
export async function elicit(call: RelayedCall, params: unknown, signal?: AbortSignal) {
  if (call.asking >= call.limits.maxFormsPerCall)
    throw new ProtocolError(
      ProtocolErrorCode.InvalidRequest,
      `This is over ${describeLimit(call.limits, 'maxFormsPerCall')}.`,
    );
  const form = formOf(params, call.limits);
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
