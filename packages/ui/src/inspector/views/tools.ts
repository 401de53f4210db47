import { html, nothing } from 'lit-html';
import { guard } from 'lit-html/directives/guard.js';
import type { ToolRecord } from '#contract';
import { askerOf, inertLines } from '#display';
import { inert } from '#protocol';
import { qualified } from '../bench.js';
import { focusOn } from '../focus.js';
import type { Store } from '../store.js';
import { argumentsForm } from './arguments.js';
import { callView } from './call.js';
import { catalogView, entriesOf, reasonView, standingBadge } from './catalog.js';
import { badge, currentRoute, DRAW_MS, empty, linkTo } from './parts.js';

/** Changes the route, unless the person has gone elsewhere meanwhile. */
function showCall(store: Store, tool: string, call?: string): void {
  if (store.bench.name !== tool || (currentRoute().get('view') ?? 'tools') !== 'tools') return;
  history.replaceState(null, '', linkTo({ view: 'tools', tool, ...(call && { call }) }));
  store.changed();
}

/** So that how the last try went cannot pass for this one's outcome, even if this one is refused. */
function clearOutcome(store: Store, name: string): void {
  store.bench.notice = undefined;
  showCall(store, name);
}

async function call(store: Store, name: string, args: object): Promise<void> {
  const callId = await store.bench.call(name, args);
  showCall(store, name, callId);
  // Only a failure is scrolled to: a page that moved after every Call would turn a second click on something else.
  if (!callId)
    setTimeout(() => document.querySelector('#notice')?.scrollIntoView({ block: 'nearest' }), DRAW_MS);
}

function noticeView({ bench: { notice } }: Store) {
  const isFailure = notice?.kind === 'failure';
  return html`<div id="notice" ?hidden=${!notice}>
    ${notice ? html`<p class=${isFailure ? 'failure' : 'prose'} role=${isFailure ? 'alert' : 'status'}>${notice.text}</p>` : nothing}
  </div>`;
}

function toolView(store: Store, tool: ToolRecord) {
  const { bench } = store;
  const name = qualified(tool);
  const schemas = JSON.stringify({ input: tool.inputSchema, output: tool.outputSchema }, null, 2);
  const form = () =>
    argumentsForm(tool, (args) => call(store, name, args), {
      key: name,
      repeated: bench.takeRepeated(),
      onAttempt: () => clearOutcome(store, name),
    });
  return html`<div class="panel">
    <h2 class="name">
      <bdi>${askerOf({ provider: tool.provider, tool: tool.name })}</bdi>
      ${tool.readOnly ? badge('plain', 'read-only') : nothing} ${tool.idempotent ? badge('plain', 'idempotent') : nothing}
    </h2>
    ${tool.description ? html`<p class="prose">${inertLines(tool.description)}</p>` : nothing}
    ${guard([store, name, schemas, String(tool.secretArgs), bench.fills], form)}
    ${noticeView(store)}
    <details><summary>Schemas</summary><pre>${schemas}</pre></details>
  </div>`;
}

/** Why a tool cannot be called at the moment, if it cannot. */
function absenceView(store: Store, name: string) {
  if (store.link !== 'up' || store.tools.some((one) => qualified(one) === name)) return nothing;
  const entry = entriesOf(store).find((one) => name.startsWith(`${one.name}/`));
  return html`<div class="panel" role="status">
    <p><b>${inert(name)} is not published.</b> It can be called when its provider publishes it.</p>
    ${entry ? html`<p>Its provider: ${standingBadge(store, entry)}</p>${reasonView(store, entry)}` : nothing}
  </div>`;
}

function outcomeView(store: Store, callId: string | null) {
  if (callId === null || store.ownSession === undefined) return nothing;
  const view = callView(store, store.ownSession, callId);
  const isStale = store.link !== 'up' && (store.detail.call?.state ?? 'running') === 'running';
  return html`<section id="result" class="panel region" tabindex="-1" aria-label="Result">
    ${isStale ? html`<h2>Result ${badge('plain', 'unknown')}</h2><p class="meta">How this call stands will be shown when the server is back.</p>` : view}
  </section>`;
}

/** The route is followed once and then dropped, so that a reload keeps what was typed over it. */
function followRepeat(store: Store, name: string, route: URLSearchParams): void {
  const [sessionId, callId] = [route.get('session'), route.get('repeat')];
  if (sessionId === null || callId === null) return;
  showCall(store, name);
  void store.bench.fillFrom(sessionId, callId).then(() => focusOn('#tool'));
}

export function toolsView(store: Store, route: URLSearchParams) {
  store.bench.choose(route.get('tool'));
  const { name, tool } = store.bench;
  if (name === undefined && entriesOf(store).length === 0)
    return store.link === 'up'
      ? empty(
          'No provider is connected',
          html`Start <code>capbroker serve</code> with <code>--config</code>, or give <code>connectProvider</code> the Providers address and token that it printed.`,
        )
      : empty('Not known', 'The tools will be shown when the server is back.');
  if (name !== undefined) followRepeat(store, name, route);
  return html`<div class="tools">
    ${catalogView(store)}
    <section id="tool" class="stack region" tabindex="-1" aria-label="Tool">
      ${tool ? toolView(store, tool) : nothing}
      ${name === undefined ? empty('No tool can be called', 'One will appear here when a provider publishes it.') : absenceView(store, name)}
      ${outcomeView(store, route.get('call'))}
    </section>
  </div>`;
}
