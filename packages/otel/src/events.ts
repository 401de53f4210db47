import type { Attributes } from '@opentelemetry/api';
import type { CallChange } from '#host';

/** Marks when a person was asked and when that ended. It has nothing of what was said. */
export function eventOf(change: CallChange): [name: string, attributes?: Attributes] | undefined {
  switch (change.type) {
    case 'permission_asked':
      return ['capbroker.permission.asked'];
    case 'decided': {
      const { decision, ending } = change.decision;
      const attributes = { 'capbroker.permission.decision': decision, 'capbroker.permission.ending': ending };
      return ending && ['capbroker.permission.closed', attributes];
    }
    case 'form_opened':
      return ['capbroker.form.opened'];
    case 'form_closed':
      return ['capbroker.form.closed', { 'capbroker.form.action': change.answer?.action ?? 'withdrawn' }];
    default:
      return undefined;
  }
}
