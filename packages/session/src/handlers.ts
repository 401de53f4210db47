import type { InteractionHandler, Permission, PermissionHandler, Sink } from 'capbroker/host';
import { objectionTo, readPermission } from '#host';
import { type AnswerInput, checkAnswer } from '#protocol';
import { mirror } from './mirror.js';
import type { Asker, Prompts } from './prompts.js';

const SURFACE = 'app';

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
  return (call, context) => {
    const { signal } = context;
    const asker = askerOf(signal);
    if (!asker) return { decision: 'deny', by: 'nobody' };
    if (!also) return prompts.askPermission(asker);
    return mirror<Permission>({
      signal,
      ask: (onRaised) => prompts.askPermission({ ...asker, onRaised }),
      show: (over) => also(call, { ...context, signal: over }),
      submit(reply) {
        const given = readPermission(reply);
        if (!given || objectionTo(given, asker.call.record)) return undefined;
        return prompts.decide(call.invocationId, { ...given, surface: given.surface ?? SURFACE });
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
