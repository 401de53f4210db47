import type { InteractionHandler, Permission, PermissionHandler, Sink } from 'capbroker/host';
import * as z from 'zod';
import { handlerPermissionSchema } from '#contract';
import { type AnswerInput, check, checkAnswer, clip } from '#protocol';
import { mirror } from './mirror.js';
import type { Asker, Prompts } from './prompts.js';

const SURFACE = 'app';

const { decision, scope, by } = handlerPermissionSchema.shape;
const text = z
  .string()
  .transform((given) => clip(given))
  .optional()
  .catch(undefined);
/** As the host reads a permission: only the decision must be right. */
const replySchema = z.object({
  decision,
  scope: scope.catch(undefined),
  by: by.catch(undefined),
  approver: text,
  surface: text,
  reason: text,
});

/** Undefined if the call is going, and must ask nobody. */
type AskerOf = (signal: AbortSignal) => Asker | undefined;

function formsOf(askerOf: AskerOf, prompts: Prompts, also: Sink['onInteraction']): InteractionHandler {
  return (form, context) => {
    const { interactionId, signal } = context;
    const asker = askerOf(signal);
    if (!asker) return { action: 'cancel' };
    if (!also) return prompts.askForm(asker, interactionId, form);
    return mirror<AnswerInput>({
      signal,
      ask: (onRaised) => prompts.askForm({ ...asker, onRaised }, interactionId, form),
      show: (over) => also(form, { ...context, signal: over }),
      submit(reply) {
        const checked = checkAnswer(form.fields, reply);
        if ('issues' in checked) return undefined;
        return prompts.answer(asker.call.sessionId, interactionId, { ...checked.answer, surface: SURFACE });
      },
    });
  };
}

function permissionsOf(askerOf: AskerOf, prompts: Prompts, also: Sink['onPermission']): PermissionHandler {
  return (call, { signal }) => {
    const asker = askerOf(signal);
    if (!asker) return { decision: 'deny', by: 'nobody' };
    if (!also) return prompts.askPermission(asker);
    return mirror<Permission>({
      signal,
      ask: (onRaised) => prompts.askPermission({ ...asker, onRaised }),
      show: (over) => also(call, { signal: over }),
      submit(reply) {
        const { data } = check(replySchema, reply);
        return data && prompts.decide(call.invocationId, { ...data, surface: data.surface ?? SURFACE });
      },
    });
  };
}

/** Raises a call's requests in its session, and shows them on the handlers in `also` meanwhile. */
export function handlersOf(askerOf: AskerOf, prompts: Prompts, also: Sink): Sink {
  return {
    onInteraction: formsOf(askerOf, prompts, also.onInteraction),
    onPermission: permissionsOf(askerOf, prompts, also.onPermission),
  };
}
