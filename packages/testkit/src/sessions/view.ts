import type { SessionEvent, Snapshot } from 'capbroker/client';

/** What a surface knows of a session, from a snapshot or from its events. */
export interface View {
  readonly calls: readonly string[];
  /** Forms and permission requests, each as its id and its call's. */
  readonly forms: readonly string[];
  readonly permissions: readonly string[];
  readonly turn: { readonly turnId: string; readonly text: string; readonly thought: string } | undefined;
  readonly mode: string;
  readonly revision: number;
}

export const NEW_SESSION: View = {
  calls: [],
  forms: [],
  permissions: [],
  turn: undefined,
  mode: 'default',
  revision: 0,
};

export function viewOf({ calls, interactions, permissions, turn, config }: Snapshot): View {
  return {
    calls: calls.map(({ callId }) => callId),
    forms: interactions.map(({ interactionId, callId }) => `${interactionId} ${callId}`),
    permissions: permissions.map(({ requestId, callId }) => `${requestId} ${callId}`),
    turn: turn ? { turnId: turn.turnId, text: turn.text, thought: turn.thought } : undefined,
    mode: config.permissionMode,
    revision: config.revision,
  };
}

/** The view after an event, or undefined if that cannot come now. */
export function fold(view: View, event: SessionEvent): View | undefined {
  const { calls, turn } = view;
  type List = 'calls' | 'forms' | 'permissions';
  const add = (list: List, id: string) =>
    view[list].includes(id) ? undefined : { ...view, [list]: [...view[list], id] };
  const take = (list: List, id: string) =>
    view[list].includes(id) ? { ...view, [list]: view[list].filter((other) => other !== id) } : undefined;
  const isOutside = event.type === 'call_started' || event.type === 'call_reconciled';
  if ('callId' in event && calls.includes(event.callId) === isOutside) return undefined;
  switch (event.type) {
    case 'call_started':
      return add('calls', event.callId);
    case 'call_ended': {
      const isAsking = [...view.forms, ...view.permissions].some((id) => id.endsWith(` ${event.callId}`));
      return isAsking ? undefined : take('calls', event.callId);
    }
    case 'interaction_request':
      return add('forms', `${event.interactionId} ${event.callId}`);
    case 'interaction_resolved':
      return take('forms', `${event.interactionId} ${event.callId}`);
    case 'permission_request':
      return add('permissions', `${event.requestId} ${event.callId}`);
    case 'permission_resolved':
      return take('permissions', `${event.requestId} ${event.callId}`);
    case 'turn_started':
      return turn ? undefined : { ...view, turn: { turnId: event.turnId, text: '', thought: '' } };
    case 'message_chunk':
      return turn?.turnId === event.turnId
        ? { ...view, turn: { ...turn, text: turn.text + event.text } }
        : undefined;
    case 'thought_chunk':
      return turn?.turnId === event.turnId
        ? { ...view, turn: { ...turn, thought: turn.thought + event.text } }
        : undefined;
    case 'turn_ended':
      return turn?.turnId === event.turnId ? { ...view, turn: undefined } : undefined;
    case 'config_changed': {
      const { permissionMode: mode, revision } = event.config;
      return revision === view.revision + 1 ? { ...view, mode, revision } : undefined;
    }
    case 'session_exited':
      return turn || calls.length > 0 ? undefined : view;
    default:
      return view;
  }
}
