import * as z from 'zod';
import { answerSchema } from './answers.js';
import { check, listOf } from './check.js';
import { formRequestSchema } from './forms.js';
import { metaSchema, optionalText, recordOf, text } from './lean-schemas.js';
import { idSchema, offerSchema, refusedToolSchema, serviceDescriptorSchema } from './offers.js';
import { plainHostFrame, plainProviderFrame } from './plain-frames.js';
import { bytesSchema, resultSchema } from './results.js';

const count = z.int().nonnegative();
const record = recordOf(z.unknown());

/** A frame about one call. */
const about = <Name extends string, Shape extends z.ZodRawShape>(name: Name, shape: Shape) =>
  z.object({ kind: z.literal(`client.capability.${name}` as const), invocationId: idSchema, ...shape });

/** Everything a host sends over an established link. */
export const hostFrameSchema = z.discriminatedUnion('kind', [
  about('call', {
    registrationId: idSchema,
    offerId: idSchema,
    tool: text,
    args: z.unknown().optional(),
    /** Run it now: no `accepted` is wanted and no `admitted` will follow. */
    admitted: z.boolean().optional(),
    sessionId: optionalText,
    turnId: optionalText,
    toolCallId: optionalText,
    cwd: optionalText,
    meta: z.optional(record),
    /** With the feature `reattach`: the call goes on, and is kept, if its link ends. */
    durable: z.boolean().optional(),
  }),
  about('service_call', {
    registrationId: idSchema,
    serviceId: text,
    version: text,
    method: text,
    input: z.unknown().optional(),
  }),
  about('admitted', {}),
  about('interaction_result', { interactionId: idSchema, result: answerSchema }),
  about('credit', { chunks: count }),
  about('cancel', {}),
  about('release', {}),
  /** With `reattach`: hold a durable call as if the link had ended. */
  about('park', {}),
  /** With `reattach`: a held call is admitted, and goes on over this link. `interactionId` is the last form that the host knows. */
  about('reattach', { interactionId: z.optional(idSchema) }),
  /** With `reconcile`: the call ended in doubt. Stop it, and answer with `reconciled`. */
  about('inquire', {}),
  z.object({
    kind: z.literal('client.capability.registered'),
    registrationId: idSchema,
    refused: z.array(refusedToolSchema),
  }),
  z.object({ kind: z.literal('client.capability.registration_release'), registrationId: idSchema }),
]);

// Progress is advice. A part of it that makes no sense is dropped, and never fails the call.
const progressShape = {
  current: z.number().optional().catch(undefined),
  total: z.number().optional().catch(undefined),
  message: optionalText.catch(undefined),
};

/** Everything a provider says about a call. */
export const providerFrameSchema = z.discriminatedUnion('kind', [
  about('accepted', {}),
  about('rejected', { code: optionalText, message: text }),
  about('failed', { message: text, outcomeUnknown: z.boolean().optional(), meta: metaSchema }),
  /** In place of `failed`, on a link with the feature of this name: the tool's work has not begun, and never will. */
  about('not_begun', { code: optionalText, message: text }),
  /** With `reattach`: the provider has this call from an earlier link, and says no more of it until it is asked. */
  about('held', { durable: z.boolean().optional() }),
  /** With `reconcile`: what became of a call. `message` is there if it failed or was turned down. */
  about('reconciled', {
    ran: z.enum(['yes', 'no', 'maybe']),
    result: resultSchema.optional(),
    message: optionalText,
  }),
  about('progress', progressShape),
  about('interaction_request', { interactionId: idSchema, request: formRequestSchema }),
  about('interaction_withdrawn', { interactionId: idSchema }),
  about('result', { result: resultSchema }),
  about('result_start', {
    /** What the chunks add up to: an encoded result, or (`stream`) raw bytes of unknown length. */
    format: z.enum(['cbor', 'json', 'stream']),
    byteLength: count.optional(),
    /** The `data` of these content blocks comes first, raw and in this order; the encoded result follows. */
    attachments: listOf(z.object({ block: count, byteLength: count })).optional(),
  }).refine((start) => start.format === 'stream' || start.byteLength !== undefined, {
    path: ['byteLength'],
    error: 'is required unless the format is "stream"',
  }),
  about('result_chunk', { index: count, data: bytesSchema }),
  about('result_end', { chunkCount: count, byteLength: count }),
]);

/** Publishes everything a provider offers, in place of whatever it registered before. */
export const registerFrameSchema = z.object({
  kind: z.literal('client.capability.register'),
  registrationId: idSchema,
  offers: listOf(offerSchema).default([]),
  services: listOf(serviceDescriptorSchema).default([]),
  /** Tools that the provider itself set aside, so that the host can say why they are missing. */
  refused: z.array(refusedToolSchema).default([]),
});

export function parseHostFrame(value: unknown): z.ZodSafeParseResult<HostFrame> {
  const data = plainHostFrame(value);
  return data ? { success: true, data } : check(hostFrameSchema, value);
}

export function parseProviderFrame(value: unknown): z.ZodSafeParseResult<ProviderFrame> {
  const data = plainProviderFrame(value);
  return data ? { success: true, data } : check(providerFrameSchema, value);
}

/** A frame from a host about a call. */
export type HostFrame = z.output<typeof hostFrameSchema>;
/** A frame from a provider about a call. */
export type ProviderFrame = z.output<typeof providerFrameSchema>;
export type RegisterFrame = z.output<typeof registerFrameSchema>;

/** The frame of one kind, such as `FrameOf<'call'>`. */
export type FrameOf<Name extends string> = Extract<
  HostFrame | ProviderFrame | RegisterFrame,
  { kind: `client.capability.${Name}` }
>;

/** How far a tool has come. Every part is optional, and `current` may repeat or go back. */
export type Progress = Omit<FrameOf<'progress'>, 'kind' | 'invocationId'>;

/** A frame as it was decoded: nothing but its `kind` has been checked. */
export interface RawFrame {
  readonly kind: string;
  readonly [field: string]: unknown;
}

const kinds = new Set<string>(
  [...hostFrameSchema.options, ...providerFrameSchema.options].map(({ shape }) => shape.kind.value),
);

/** Frames of other kinds come from a newer peer, and are skipped. */
export function isKnownKind(kind: string): boolean {
  return kinds.has(kind);
}
