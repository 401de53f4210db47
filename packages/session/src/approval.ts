// Why a call needed a yes, and what became of that. Pure.
import type { CallRecord } from '#contract';
import type { RecordedCall } from '#host';
import type { AuditEntry } from '#protocol';

type Approval = CallRecord['approval'];
type Verdict = Partial<Pick<AuditEntry, 'decision' | 'by' | 'approver' | 'surface' | 'reason'>>;

function approval(
  asked: { readonly reason?: string; readonly approvers?: readonly string[] },
  { decision, by, approver, surface, reason }: Verdict,
): Approval {
  return { reason: asked.reason, approvers: asked.approvers, decision, by, approver, surface, note: reason };
}

export const approvalOfRecord = ({ asked, decision }: RecordedCall): Approval =>
  asked && approval(asked, decision ?? {});

/** Its request, if it raised one, has the reason of a mode or a policy too, where the trail has only a rule's. */
export function approvalOfStored(
  request: Parameters<typeof approval>[0] | undefined,
  entry: Omit<AuditEntry, 'id'> | undefined,
): Approval {
  if (request) return approval(request, entry ?? {});
  const wasAsked = entry && (entry.rule !== undefined || ['person', 'connector', 'grant'].includes(entry.by));
  return wasAsked ? approval({ reason: entry.rule, approvers: entry.approvers }, entry) : undefined;
}
