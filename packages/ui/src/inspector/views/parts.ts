import type { CallSummary } from 'capbroker/client';
import { html, nothing } from 'lit-html';
import type { Pager } from '../pager.js';
import type { Store } from '../store.js';

/** How long changes are gathered before the page is drawn. */
export const DRAW_MS = 16;

export const linkTo = (route: Record<string, string>) => `#${new URLSearchParams(route)}`;

export const currentRoute = () => new URLSearchParams(location.hash.slice(1));

const [timeFormat, dayFormat] = [
  new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' }),
  new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'short' }),
];

export const when = (at: number) =>
  (new Date(at).toDateString() === new Date().toDateString() ? timeFormat : dayFormat).format(at);

export const badge = (tone: 'good' | 'bad' | 'wait' | 'busy' | 'plain', text: string) =>
  html`<span class="badge ${tone}">${text}</span>`;

/** For beside an outcome that was unknown. */
export const reconciledBadge = (ran: string) =>
  badge('plain', ran === 'no' ? 'later: did not run' : 'later: ran');

export const empty = (title: string, advice: unknown) =>
  html`<div class="empty"><p><b>${title}</b></p><p>${advice}</p></div>`;

export function pagerView<Item>(store: Store, pager: Pager<Item>) {
  if (pager.isNewest && !pager.mayHaveOlder) return nothing;
  return html`<div class="pager">
    <button ?disabled=${pager.isNewest} @click=${() => store.attempt(pager.newer())}>Newer</button>
    <button ?disabled=${!pager.mayHaveOlder} @click=${() => store.attempt(pager.older())}>Older</button>
  </div>`;
}

/** To the call's tool, with the form filled in as it was. Following it calls nothing. */
export const repeatLink = (call: Pick<CallSummary, 'sessionId' | 'callId' | 'provider' | 'tool'>) =>
  linkTo({
    view: 'tools',
    tool: call.provider === undefined ? call.tool : `${call.provider}/${call.tool}`,
    session: call.sessionId,
    repeat: call.callId,
  });
