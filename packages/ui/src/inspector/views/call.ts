import type { CallRecord, CallSummary } from 'capbroker/client';
import { html, nothing } from 'lit-html';
import { guard } from 'lit-html/directives/guard.js';
import { argumentsText, inertLines, progressText } from '#display';
import { duration, type Span, spansOf, timeOf } from '../phases.js';
import type { Store } from '../store.js';
import { badge, reconciledBadge, when } from './parts.js';
import { resultView } from './result.js';

const RAN = {
  no: 'The tool did not run.',
  yes: 'The tool ran.',
  maybe: 'The tool may have run: check before calling it again.',
};

function firstBadge({ state, phases, isError, error }: CallSummary) {
  if (state === 'failed') return badge('bad', error?.code ?? state);
  if (state === 'completed') return isError ? badge('bad', 'tool error') : badge('good', 'completed');
  const phase = phases.at(-1)?.phase;
  if (phase === 'parked') return badge('plain', 'parked');
  if (phase === 'restored') return badge('wait', 'waiting for its provider');
  if (phase === 'awaiting_permission') return badge('wait', 'waiting for approval');
  return phase?.startsWith('awaiting') ? badge('wait', 'waiting for you') : badge('busy', 'running');
}

export const stateBadge = (call: CallSummary) =>
  html`${firstBadge(call)} ${call.reconciled ? reconciledBadge(call.reconciled.ran) : nothing}`;

function reconciledView({ sessionId, callId, reconciled }: CallRecord) {
  if (!reconciled) return nothing;
  const { at, ran, error, result } = reconciled;
  return html`
    <p class="prose">Its provider has since said, at ${when(at)}: <b>${RAN[ran]}</b> ${error && inertLines(error.message)}</p>
    ${guard([sessionId, callId], () => (result ? resultView(result) : nothing))}
  `;
}

const describe = ({ label, ms, timerRuns }: Span) =>
  `${label}: ${duration(ms)}, timer ${timerRuns ? 'running' : 'paused'}`;

export function barView(call: CallSummary) {
  const spans = spansOf(call, Date.now());
  const restartMs = timeOf(spans, 'restart');
  // By the style property, since the page's policy refuses the attribute.
  return html`<span class="timing">
    <span class="bar" role="img" aria-label=${spans.map(describe).join('; ') || 'It was never sent'}>
      ${spans.map((span) => html`<i class="${span.party} ${span.timerRuns ? '' : 'paused'}" title=${describe(span)} .style=${`flex-grow:${span.ms + 1}`}></i>`)}
    </span>
    <span class="meta">provider ${duration(timeOf(spans, 'provider'))} · person ${duration(timeOf(spans, 'person'))}${restartMs > 0 ? ` · restart ${duration(restartMs)}` : nothing}</span>
  </span>`;
}

/** One call in full. Under a row of the timeline, which has its own, it has no `heading`. */
export function callView(store: Store, sessionId: string, callId: string, heading = true) {
  store.detail.watch(sessionId, callId);
  const { call } = store.detail;
  if (!call) return html`<p class="meta">This call is not loaded.</p>`;
  const { state, progress, error, result } = call;
  const cancel = () => store.attempt(store.server.session(sessionId).cancelCall(callId));
  return html`
    ${heading ? html`<h2>Result ${stateBadge(call)}</h2>${barView(call)}` : nothing}
    ${state === 'running' && progress ? html`<p class="meta">${progressText(progress)}</p>` : nothing}
    ${state === 'running' ? html`<p><button @click=${cancel}>Cancel call</button></p>` : nothing}
    ${error ? html`<p class="prose failure">${inertLines(error.message)} <b>${error.ran && RAN[error.ran]}</b></p>` : nothing}
    ${guard([sessionId, callId, state], () => (result ? resultView(result) : nothing))}
    ${reconciledView(call)}
    <details>
      <summary>Arguments and phases</summary>
      <pre>${guard([sessionId, callId], () => argumentsText(call.args, 20_000))}</pre>
      <pre>${spansOf(call, Date.now()).map(describe).join('\n')}</pre>
    </details>
  `;
}
