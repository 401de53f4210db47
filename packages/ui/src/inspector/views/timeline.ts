import type { CallSummary } from 'capbroker/client';
import { html, nothing } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import { NO_SESSION } from '#contract';
import { personOf } from '#display';
import { inert } from '#protocol';
import type { Store } from '../store.js';
import { barView, callView, stateBadge } from './call.js';
import { empty, linkTo, pagerView, when } from './parts.js';

const LEGEND = [
  ['provider', 'provider'],
  ['person paused', 'person'],
  ['host paused', 'host'],
  ['restart paused', 'down or unknown'],
  ['paused', 'timer paused'],
];

const placeOf = ({ sessionId, appSessionId }: CallSummary) =>
  sessionId === NO_SESSION ? (appSessionId ? `${appSessionId}, in the app` : 'no session') : sessionId;

function rowView(store: Store, call: CallSummary, route: URLSearchParams) {
  const { sessionId: session, callId, provider, tool } = call;
  const caller = personOf(call.caller);
  const isOpen = route.get('session') === session && route.get('call') === callId;
  return html`<li>
    <a class="row" aria-expanded=${isOpen} href=${linkTo(isOpen ? { view: 'timeline' } : { view: 'timeline', session, call: callId })}>
      <span>
        <bdi class="name">${inert(provider === undefined ? tool : `${provider}/${tool}`)}</bdi>
        <span class="meta"><bdi>${inert(placeOf(call))}</bdi> · ${caller ? html`<bdi>${inert(caller)}</bdi> · ` : nothing}${when(call.startedAt)}</span>
      </span>
      ${barView(call)}
      <span class="state">${stateBadge(call)}</span>
    </a>
    ${isOpen ? html`<div class="stack opened">${callView(store, session, callId, false)}</div>` : nothing}
  </li>`;
}

export function timelineView(store: Store, route: URLSearchParams) {
  const { calls } = store;
  if (calls.items.length === 0 && calls.isNewest)
    return empty('No calls yet', 'Calls from every session appear here as they start.');
  return html`<div class="panel">
    <div class="heading">
      <h2>Calls</h2>
      <p class="legend meta">${LEGEND.map(([look, label]) => html`<span><i class=${look}></i>${label}</span>`)}</p>
    </div>
    <ul class="calls">${repeat(
      calls.items,
      ({ position }) => position,
      (call) => rowView(store, call, route),
    )}</ul>
    ${pagerView(store, calls)}
  </div>`;
}
