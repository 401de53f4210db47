import { askerOf, inertLines, termsOf } from '#display';
import { type Answer, type Form, type GrantScope, inert } from '#protocol';
import { ALLOWS, descriptionOf, type PermissionSubject, scopesFor } from '../permission-text.js';
import { argumentsBox } from './arguments-box.js';
import { h } from './dom.js';
import type { fieldsView } from './fields.js';

/** A person's yes or no to a call. */
export interface Decision {
  readonly decision: 'allow' | 'deny';
  readonly scope?: GrantScope;
}

const button = (label: string, onclick: () => void, className?: string) =>
  h('button', { type: 'button', onclick, className }, label);

function card(asker: string, doing: string, ...parts: (HTMLElement | false)[]): HTMLFormElement {
  const form = h(
    'form',
    { className: 'cf card', noValidate: true },
    h('p', { className: 'asker' }, h('b', {}, asker), ` ${doing}`),
    ...parts,
  );
  form.setAttribute('part', 'card');
  form.addEventListener('submit', (event) => event.preventDefault());
  return form;
}

/** The whole address, with its true host. Nothing is fetched until the person follows the link. */
function urlStep(given: string): HTMLElement[] {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) return [h('pre', {}, inert(given))];
  const link = h(
    'a',
    { href: url.href, target: '_blank', rel: 'noopener noreferrer' },
    `Open ${url.host} in a new tab`,
  );
  return [h('pre', {}, url.href), h('div', { className: 'actions' }, link)];
}

export function formCard(
  { message, requester, fields, url }: Form,
  { nodes, collect, forget }: ReturnType<typeof fieldsView>,
  onAnswer: (answer: Answer) => void,
): HTMLFormElement {
  const reply = (answer: Answer) => {
    forget();
    onAnswer(answer);
  };
  const yes = fields.length > 0 ? 'Submit' : url === undefined ? 'Confirm' : 'Continue';
  const actions = h(
    'div',
    { className: 'actions' },
    h('button', { type: 'submit', className: 'primary' }, yes),
    button('Decline', () => reply({ action: 'decline' })),
    button('Cancel', () => reply({ action: 'cancel' })),
  );
  const form = card(
    askerOf(requester),
    'asks',
    h('p', { className: 'message' }, inertLines(message)),
    ...(url === undefined ? nodes : urlStep(url)),
    actions,
  );
  form.addEventListener('submit', () => {
    const values = collect();
    if (values) reply({ action: 'accept', values });
  });
  return form;
}

export function permissionCard(
  call: PermissionSubject,
  reply: (decision: Decision) => void,
): HTMLFormElement {
  const scopes = scopesFor(call, ['once', 'session', 'always']);
  const terms = termsOf(call).join('\n');
  const description = descriptionOf(call);
  return card(
    askerOf(call),
    'needs permission to run',
    terms !== '' && h('p', { className: 'terms' }, terms),
    description !== '' && h('p', { className: 'note' }, `It describes itself as: ${description}`),
    argumentsBox(call.args),
    h(
      'div',
      { className: 'actions' },
      // First, so that a key pressed by habit after `focus` cannot allow anything.
      button('Deny', () => reply({ decision: 'deny' })),
      ...scopes.map((scope) =>
        button(
          ALLOWS[scope],
          () => reply({ decision: 'allow', scope }),
          scope === 'once' ? 'primary' : undefined,
        ),
      ),
    ),
  );
}
