/** Each person's token is their id. `operator` is the only one whom `RULES` names. */
const ROLES = {
  requester: ['call'],
  developer: ['call', 'approve'],
  operator: ['call', 'approve', 'ops'],
  reviewer: ['approve'],
};
export const authenticate = ({ token }) => Object.hasOwn(ROLES, token) && { id: token, roles: ROLES[token] };

/** The same people, as a config has them. */
export const USERS = Object.fromEntries(
  Object.entries(ROLES).map(([id, roles]) => [id, { token: id, roles }]),
);

export const RULES = [
  { tool: 'echo', decision: 'ask' },
  { tool: 'release', decision: 'ask', approvers: ['ops'] },
];

const SECRET_FORM = {
  message: 'Sign in',
  fields: [{ kind: 'string', name: 'password', label: 'Password', secret: true, required: true }],
};

/** `sign_in` says only whether it got the right password. */
export const TOOLS = [
  { name: 'release', run: () => 'released' },
  {
    name: 'sign_in',
    async run(_args, { ask }) {
      const { values, reason } = await ask(SECRET_FORM);
      return values?.password === 'hunter2' ? 'signed in' : `not signed in: ${reason}`;
    },
  },
];
