import { judge, type Rulebook, type Veto } from '#host';
import { type Caller, hasRight, SERVER_TOKEN } from '#protocol';

const no = (why: string) => ({ decision: 'deny', by: 'rule', reason: why, why }) as const;

/** Holds a call that waits for approval to the config as it is now. Without `users`, no caller is in doubt. */
export const vetoOf =
  (rules: Rulebook | undefined, users: readonly Caller[] | undefined): Veto =>
  ({ args, caller: first, target, asked }) => {
    const isUser = users && first && first.id !== SERVER_TOKEN.id;
    const user = users?.find(({ id }) => id === first?.id);
    if (isUser && !(user && hasRight(user, 'call'))) return no(`the config no longer lets ${first.id} call`);
    if (!rules || !target) return undefined;
    const caller = user ? { id: user.id, roles: user.roles } : first;
    const finding = rules.find(target.info, { args, caller }, undefined, target.offering);
    const now = judge(finding, undefined, 'default', target.info);
    if (now.decision === 'deny') return { ...now, decision: 'deny' };
    const { approvers } = now;
    // Its request would take a yes from someone whose yes no longer counts.
    return approvers && !asked?.approvers?.every((name) => approvers.includes(name))
      ? no('the rules now name other approvers for it')
      : undefined;
  };
