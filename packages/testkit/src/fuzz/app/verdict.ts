import type { AuditEntry } from '#protocol';
import type { Setup, StepOf } from './transcript.js';

/** What must be decided about a call before it is sent. With no `by`, nothing has a say. */
export interface Verdict {
  readonly decision: 'allow' | 'ask' | 'deny';
  readonly by?: AuditEntry['by'];
  readonly reason?: string;
  readonly consultsPolicy: boolean;
}

function fits(glob: string, name: string): boolean {
  if (!glob.startsWith('*'))
    return glob === '' ? name === '' : glob[0] === name[0] && fits(glob.slice(1), name.slice(1));
  return fits(glob.slice(1), name) || (name !== '' && fits(glob, name.slice(1)));
}

export function verdictFor(
  { rules, modes, policy: hasPolicy }: Setup,
  { tool, session, policy }: Pick<StepOf<'call'>, 'tool' | 'session' | 'policy'>,
  provider: string,
): Verdict {
  if (tool === 'work') return { decision: 'allow', consultsPolicy: false };
  const rule = rules?.find((one) => fits(one.provider ?? '*', provider) && fits(one.tool ?? '*', tool));
  const reason = rule && `${rule.provider ?? '*'}/${rule.tool ?? '*'}`;
  if (rule?.decision === 'deny') return { decision: 'deny', by: 'rule', reason, consultsPolicy: false };
  const by = (who: Verdict['by'], decision: Verdict['decision'], why?: string) => ({
    decision,
    by: who,
    reason: why,
    consultsPolicy: hasPolicy,
  });
  const said = policy === 'allow' || policy === 'ask' ? policy : 'deny';
  if (hasPolicy && said === 'deny') return by('policy', 'deny');
  const mode = session === 's1' || session === 's2' ? modes[session] : undefined;
  if (mode === 'read_only' && tool !== 'look') return by('mode', 'deny', mode);
  const fallback = by(rules || mode ? 'default' : undefined, 'allow');
  const standing = rule ? by('rule', rule.decision, reason) : hasPolicy ? by('policy', said) : fallback;
  return (mode === 'ask' || mode === 'allow') && mode !== standing.decision
    ? by('mode', mode, mode)
    : standing;
}
