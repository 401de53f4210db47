// What passes between `portPrompts`, beside the host, and `answerPrompts`, in a window.
import * as z from 'zod';
import type { Form, ToolDescriptor } from '#protocol';
import { permissionRequestSchema } from './requests.js';

/** The call that a form belongs to. */
export interface FormOrigin {
  readonly interactionId: string;
  readonly invocationId: string;
  readonly sessionId: string | undefined;
  readonly tool: string;
}

/** A call that needs permission. The host's `Call` fits. */
export interface AskedCall {
  readonly invocationId: string;
  readonly provider: string;
  readonly tool: string;
  readonly args: unknown;
  readonly sessionId?: string;
  readonly definition: Readonly<ToolDescriptor>;
}

export type Question =
  | { readonly type: 'form'; readonly form: Form; readonly origin: FormOrigin }
  | { readonly type: 'permission'; readonly call: AskedCall };

/** `problem` says what was wrong with this window's last answer. */
export type ToWindow = { readonly id: number } & (
  | (Question & { readonly problem?: string })
  | { readonly type: 'close' }
);

/** A window is less trusted than the host's process, so what it sends is checked. */
export const fromWindowSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('answer'), id: z.number(), answer: z.unknown().optional() }),
  /** It cannot show the request. There is no `message` if it just has no handler for the kind. */
  z.object({ type: z.literal('failure'), id: z.number(), message: z.string().optional() }),
]);
export type FromWindow = z.output<typeof fromWindowSchema>;

export const handlerPermissionSchema = permissionRequestSchema.omit({ sessionId: true }).extend({
  by: z.enum(['person', 'connector', 'nobody']).optional(),
  roles: z.array(z.string()).readonly().optional(),
  reason: z.string().optional(),
});
/** A handler's answer to a permission prompt. */
export type HandlerPermission = z.output<typeof handlerPermissionSchema>;
