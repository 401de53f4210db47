// What a call asked of people, and what they said.
import type { CallRecord } from 'capbroker/client';
import { html, nothing } from 'lit-html';
import { inertLines, personOf, shorten, termsOf, wholeArgumentsText } from '#display';
import { inert } from '#protocol';
import { longText } from './long-text.js';

type Asked = NonNullable<CallRecord['forms']>[number];

const LONGEST_MESSAGE = 2_000;
const ACTIONS = { accept: 'Answered', decline: 'Declined', cancel: 'Dismissed' };

const signed = (what: string, who: string | undefined, surface: string | undefined) =>
  [what, personOf(who) && `by ${who}`, surface && `via ${surface}`].filter(Boolean).join(' ');

function verdictOf({ decision, by, approver, surface, note }: NonNullable<CallRecord['approval']>) {
  if (!decision) return [];
  const why = note ? `: ${note}` : '';
  if (by === 'nobody') return inert(`Not decided${why}`);
  const who = by === 'grant' ? `a grant${personOf(approver) ? ` from ${approver}` : ''}` : approver;
  return inert(`${signed(decision === 'allow' ? 'Allowed' : 'Denied', who, surface)}${why}`);
}

/** Who asked, why it needed a yes, who may give one and who did. */
export function termsView({ caller, approval = {} }: CallRecord) {
  const lines = termsOf({ ...approval, caller }).concat(verdictOf(approval));
  return lines.length > 0
    ? html`<ul class="meta terms">${lines.map((line) => html`<li><bdi>${line}</bdi></li>`)}</ul>`
    : nothing;
}

function endingOf({ ending, answer, approver, surface }: Asked): string {
  if (ending === undefined) return 'Waiting for an answer';
  if (ending === 'answered') return signed(ACTIONS[answer?.action ?? 'accept'], approver, surface);
  return ending === 'timed_out' ? 'Timed out' : 'Withdrawn';
}

function formView(asked: Asked) {
  const { form, answer } = asked;
  const values = answer?.action === 'accept' && form.fields.length > 0 ? answer.values : undefined;
  const about = form.url ?? form.fields.map(({ name, label }) => label ?? name).join(', ');
  return html`<li class="stack">
    <p class="prose">${inertLines(shorten(form.message, LONGEST_MESSAGE))}</p>
    <p class="meta"><bdi>${inert(shorten(about, LONGEST_MESSAGE))}</bdi>${about && ' · '}<bdi>${inert(endingOf(asked))}</bdi></p>
    ${values ? longText(wholeArgumentsText(values), 'The answer') : nothing}
  </li>`;
}

export const formsView = ({ forms }: CallRecord) =>
  forms ? html`<ul class="asked" aria-label="Its forms">${forms.map(formView)}</ul>` : nothing;
