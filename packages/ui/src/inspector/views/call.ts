import type { CallRecord, CallSummary } from 'capbroker/client';
import { html, nothing } from 'lit-html';
import { guard } from 'lit-html/directives/guard.js';
import { DISCONNECTED, type FailureRecord, INTERRUPTED } from '#contract';
import { inertLines, progressText, wholeArgumentsText } from '#display';
import { inert } from '#protocol';
import { duration, type Span, spansOf, timeOf } from '../phases.js';
import type { Store } from '../store.js';
import { formsView, termsView } from './asked.js';
import { requestButton } from './inbox.js';
import { longText } from './long-text.js';
import { badge, reconciledBadge, repeatLink, when } from './parts.js';
import { resultView } from './result.js';

const RAN = {
  no: 'The tool did not run.',
  yes: 'The tool ran.',
  maybe: 'The tool may have run: check before calling it again.',
};

const wasCancelled = ({ code, reason }: FailureRecord) => code === 'cancelled' || reason === 'cancelled';

/** Whether its provider took it up again after a restart of the host. */
function wasReattached({ phases, state }: CallSummary): boolean {
  const restored = phases.findLastIndex(({ phase }) => phase === 'restored');
  const wasRunning = phases.slice(0, Math.max(0, restored)).some(({ phase }) => phase === 'admitting');
  const next = phases[restored + 1]?.phase;
  return (
    wasRunning &&
    (next ? !['dispatched', 'withdrawing', 'parked', INTERRUPTED].includes(next) : state === 'completed')
  );
}

function firstBadge({ state, phases, isError, error }: CallSummary) {
  if (error && wasCancelled(error)) return badge('plain', 'cancelled');
  if (state === 'failed') return badge('bad', error?.code ?? state);
  if (state === 'completed') return isError ? badge('bad', 'tool error') : badge('good', 'completed');
  const phase = phases.at(-1)?.phase;
  if (phase === 'parked') return badge('plain', 'parked');
  if (phase === 'restored' || phase === DISCONNECTED) return badge('wait', 'waiting for its provider');
  if (phase === 'awaiting_permission') return badge('wait', 'waiting for approval');
  return phase?.startsWith('awaiting') ? badge('wait', 'waiting for you') : badge('busy', 'running');
}

export const stateBadge = (call: CallSummary) =>
  html`${firstBadge(call)} ${wasReattached(call) ? badge('plain', 'reattached') : nothing} ${call.reconciled ? reconciledBadge(call.reconciled.ran) : nothing}`;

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
  const lostMs = timeOf(spans, 'restart');
  const lost = spans.some(({ isBlind }) => isBlind) ? 'unaccounted' : 'down';
  // By the style property, since the page's policy refuses the attribute.
  return html`<span class="timing">
    <span class="bar" role="img" aria-label=${spans.map(describe).join('; ') || 'It was never sent'}>
      ${spans.map((span) => html`<i class="${span.party} ${span.timerRuns ? '' : 'paused'}" title=${describe(span)} .style=${`flex-grow:${(span.ms ?? 0) + 1}`}></i>`)}
    </span>
    <span class="meta">provider ${duration(timeOf(spans, 'provider'))} · person ${duration(timeOf(spans, 'person'))}${lostMs ? ` · ${lost} ${duration(lostMs)}` : nothing}</span>
  </span>`;
}

/** The message of an unknown outcome already says that the tool may have run. */
function errorView(error: FailureRecord) {
  const ran = error.code === 'outcome_unknown' ? undefined : error.ran;
  return html`<p class="prose ${wasCancelled(error) ? '' : 'failure'}">${inertLines(error.message)} <b>${ran && RAN[ran]}</b></p>`;
}

function actionsView(store: Store, call: CallRecord) {
  const cancel = () => store.attempt(store.server.session(call.sessionId).cancelCall(call.callId));
  if (call.state === 'running')
    return html`<p>${requestButton(store, call.sessionId, call.callId)} <button @click=${cancel}>Cancel call</button></p>`;
  return call.dropped
    ? html`<p class="meta">Not all of its arguments and result were kept.</p>`
    : html`<p><a class="button" href=${repeatLink(call)}>Repeat</a></p>`;
}

/** One call in full. Under a row of the timeline, which has its own, it has no `heading`. */
export function callView(store: Store, sessionId: string, callId: string, heading = true) {
  store.detail.watch(sessionId, callId);
  const { call, problem } = store.detail;
  const trouble =
    problem &&
    html`<p class="prose failure">${call ? 'This may be out of date' : 'This call could not be loaded'}: ${inert(problem)}</p>`;
  if (!call) return trouble || html`<p class="meta">Loading the call…</p>`;
  const { state, progress, error, result } = call;
  const said = progress && progressText(progress);
  return html`
    ${heading ? html`<h2>Result ${stateBadge(call)}</h2>${barView(call)}` : nothing}
    ${trouble || nothing}
    ${termsView(call)}
    ${guard([call], () => formsView(call))}
    ${said ? html`<p class="meta">${state === 'running' ? nothing : 'Last progress: '}${said}</p>` : nothing}
    ${error ? errorView(error) : nothing}
    ${guard([sessionId, callId, state], () => (result ? resultView(result) : nothing))}
    ${reconciledView(call)}
    ${actionsView(store, call)}
    <details>
      <summary>Arguments and phases</summary>
      ${guard([sessionId, callId], () => longText(wholeArgumentsText(call.args), 'The arguments'))}
      <pre class="box" role="group" aria-label="The phases" tabindex="0">${spansOf(call, Date.now()).map(describe).join('\n')}</pre>
    </details>
  `;
}
