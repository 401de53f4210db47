import { copyOf } from '#protocol';
import type { Emitter } from '../events.js';
import type { CallReader } from './stream.js';

/** Tells the listeners of `host.on` of each change. A call that nobody listens to has no view built. */
export function announceTo(events: Emitter): CallReader {
  return (record, change) => {
    if (!events.watchesCalls) return;
    const call = record.view;
    switch (change.type) {
      case 'started':
        return events.emit('call_started', { call });
      case 'phase':
        return events.emit('call_phase', { call, phase: change.phase, timer: change.timer });
      case 'permission_asked':
        return events.emit('permission_request', { call });
      case 'decided': {
        const { decision, approver, ending } = change.decision;
        return ending && events.emit('permission_resolved', { call, decision, approver, ending });
      }
      case 'progress':
        return events.emit('call_progress', { call, progress: change.progress });
      case 'form_opened':
        return events.emit('interaction_request', {
          call,
          interactionId: change.interactionId,
          form: change.form,
        });
      case 'form_closed': {
        // A copy, since the answer has yet to be sent and has already been checked.
        const answer = copyOf(change.answer);
        return events.emit('interaction_resolved', { call, interactionId: change.interactionId, answer });
      }
      case 'parked':
        return events.emit('call_parked', { call });
      case 'reconciled':
        // A copy, since a journal may have yet to write it.
        return events.emit('call_reconciled', {
          call,
          ...change.reconciliation,
          ...(change.reconciliation.result && { result: copyOf(change.reconciliation.result) }),
        });
      case 'ended':
        return events.emit('call_ended', { call, ...change.outcome });
    }
  };
}
