import { html, nothing } from 'lit-html';
import { guard } from 'lit-html/directives/guard.js';
import type { ProviderRecord, ToolRecord } from '#contract';
import { askerOf, inertLines } from '#display';
import { inert } from '#protocol';
import type { Store } from '../store.js';
import { argumentsForm } from './arguments.js';
import { callView } from './call.js';
import { badge, empty, linkTo } from './parts.js';

const qualified = ({ provider, name }: Pick<ToolRecord, 'provider' | 'name'>) => `${provider}/${name}`;
let filter = '';

function providerView(
  { name: provider, link, sessionId, tools, refused }: ProviderRecord,
  chosen: string | undefined,
  { ownSession }: Store,
) {
  const matches = (name: string) =>
    qualified({ provider, name }).toLowerCase().includes(filter.toLowerCase());
  const isCallable = sessionId === undefined || sessionId === ownSession;
  const toolView = (name: string) => {
    const tool = qualified({ provider, name });
    return isCallable
      ? html`<li><a href=${linkTo({ view: 'tools', tool })} aria-current=${tool === chosen ? 'true' : nothing}>${inert(name)}</a></li>`
      : html`<li><span>${inert(name)}</span></li>`;
  };
  return html`<div class="provider">
    <h2><bdi>${inert(provider)}</bdi> ${link === 'up' ? badge('good', 'up') : badge('wait', 'link down')}</h2>
    ${sessionId === undefined ? nothing : html`<p class="meta">Only in session <bdi>${inert(sessionId)}</bdi></p>`}
    ${tools.length + refused.length === 0 ? html`<p class="meta">It has no tools at the moment.</p>` : nothing}
    <ul>
      ${refused
        .filter(({ name }) => matches(name))
        .map(
          ({ name, reason }) =>
            html`<li><span>${inert(name || '(no name)')} ${badge('bad', 'refused')}<small>${inert(reason)}</small></span></li>`,
        )}
      ${tools.filter(matches).map(toolView)}
    </ul>
  </div>`;
}

function toolView(store: Store, tool: ToolRecord, callId: string | null) {
  const name = qualified(tool);
  const call = (args: object) =>
    store.attempt(
      store.call(name, args).then((id) => location.replace(linkTo({ view: 'tools', tool: name, call: id }))),
    );
  const schemas = JSON.stringify({ input: tool.inputSchema, output: tool.outputSchema }, null, 2);
  return html`
    <div class="panel">
      <h2 class="name">
        <bdi>${askerOf({ provider: tool.provider, tool: tool.name })}</bdi>
        ${tool.readOnly ? badge('plain', 'read-only') : nothing} ${tool.idempotent ? badge('plain', 'idempotent') : nothing}
      </h2>
      ${tool.description ? html`<p class="prose">${inertLines(tool.description)}</p>` : nothing}
      ${guard([store, name, schemas], () => argumentsForm(tool.inputSchema, call))}
      <details><summary>Schemas</summary><pre>${schemas}</pre></details>
    </div>
    ${callId === null || store.ownSession === undefined ? nothing : html`<div class="panel">${callView(store, store.ownSession, callId)}</div>`}
  `;
}

export function toolsView(store: Store, route: URLSearchParams) {
  if (store.providers.length === 0)
    return empty(
      'No provider is connected',
      html`Start <code>capbroker serve</code> with <code>--config</code>, or give <code>connectProvider</code> the Providers address and token that it printed.`,
    );
  const wanted = route.get('tool');
  const tool = wanted === null ? store.tools[0] : store.tools.find((one) => qualified(one) === wanted);
  const onInput = ({ target }: Event) => {
    if (target instanceof HTMLInputElement) filter = target.value;
    store.changed();
  };
  return html`<div class="tools">
    <nav class="catalog" aria-label="Providers and tools">
      <input type="search" aria-label="Filter tools" placeholder="Filter tools" .value=${filter} @input=${onInput} />
      ${store.providers.toSorted((one, other) => one.name.localeCompare(other.name)).map((provider) => providerView(provider, tool && qualified(tool), store))}
    </nav>
    <div class="stack">
      ${tool ? toolView(store, tool, route.get('call')) : empty(wanted === null ? 'No tool can be called' : `${inert(wanted)} is not published`, 'It will appear here when its provider publishes it.')}
    </div>
  </div>`;
}
