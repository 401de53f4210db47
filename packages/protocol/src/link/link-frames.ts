import * as z from 'zod';
import { optionalText, recordOf, text } from '../lean-schemas.js';
import { idSchema, providerNameSchema } from '../offers.js';

/** The version of the wire protocol that this package speaks. */
export const PROTOCOL_VERSION = 1;

const count = z.int().nonnegative();
/** Optional abilities. The welcome lists those that both ends have. */
const features = z.array(text).default([]);

/** The first message of every channel, from the provider. */
export const helloSchema = z.object({
  kind: z.literal('link.hello'),
  version: z.literal(PROTOCOL_VERSION),
  token: optionalText,
  name: providerNameSchema,
  /** Tells apart the processes of one provider. A new link with the same instance replaces the old. */
  instance: z.optional(idSchema),
  features,
  /** `attempt` grows with each try, so that a hello delayed in the network cannot displace a newer one. */
  resume: z.object({ linkId: idSchema, received: count, attempt: count }).optional(),
});

/** The host's answer. `resumed` is present only if the old link goes on. */
export const welcomeSchema = z.object({
  kind: z.literal('link.welcome'),
  version: z.literal(PROTOCOL_VERSION),
  linkId: idSchema,
  /** The name the host knows this provider by, which may not be the one it asked for. */
  name: text,
  features,
  limits: recordOf(z.number()),
  resumed: z.object({ received: count }).optional(),
});

/** Frames about the link itself. They are not numbered and never replayed. */
export const controlFrameSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('link.ack'), received: count }),
  z.object({ kind: z.literal('link.ping') }),
  z.object({ kind: z.literal('link.pong') }),
  z.object({
    kind: z.literal('link.close'),
    code: z._default(text, 'closed'),
    message: z._default(text, ''),
  }),
]);

export type Hello = z.output<typeof helloSchema>;
export type Welcome = z.output<typeof welcomeSchema>;
export type ControlFrame = z.output<typeof controlFrameSchema>;
