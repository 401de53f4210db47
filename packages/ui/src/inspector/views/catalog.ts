import { html, nothing } from 'lit-html';
import { repeat } from 'lit-html/directives/repeat.js';
import type { HealthRecord, ProviderRecord } from '#contract';
import { inertLines } from '#display';
import { inert } from '#protocol';
import { qualified } from '../bench.js';
import { focusOn } from '../focus.js';
import type { Store } from '../store.js';
import { badge, linkTo } from './parts.js';

/** A provider that is connected, or that the host starts or dials, or both. */
type Entry = Pick<ProviderRecord, 'name' | 'sessionId' | 'tools' | 'refused'> & {
  readonly key: string;
  readonly link?: ProviderRecord['link'];
  readonly health?: HealthRecord;
};

const TONES = { starting: 'busy', up: 'good', restarting: 'wait', failed: 'bad' } as const;
let filter = '';

export function entriesOf({ providers, health }: Store): Entry[] {
  const keyOf = ({ name, sessionId }: HealthRecord | ProviderRecord) => JSON.stringify([name, sessionId]);
  const healthOf = new Map(health.map((one) => [keyOf(one), one]));
  const connected = new Set(providers.map(keyOf));
  return [
    ...providers.map((one) => ({ ...one, key: one.instance, health: healthOf.get(keyOf(one)) })),
    ...health
      .filter((one) => !connected.has(keyOf(one)))
      .map((one) => ({ ...one, key: keyOf(one), tools: [], refused: [], health: one })),
  ].sort((one, other) => one.name.localeCompare(other.name));
}

export function standingBadge(store: Store, { link, health }: Entry) {
  if (store.link !== 'up') return badge('plain', 'unknown');
  const state = health?.state ?? 'up';
  return state === 'up' && link !== 'up' ? badge('wait', 'link down') : badge(TONES[state], state);
}

export const reasonView = (store: Store, { health }: Entry) =>
  store.link === 'up' && health?.reason
    ? html`<p class="meta reason">${inertLines(health.reason)}</p>`
    : nothing;

function filtered(entry: Entry): Entry[] {
  const matches = (name: string) =>
    qualified({ provider: entry.name, name }).toLowerCase().includes(filter.trim().toLowerCase());
  const [tools, refused] = [entry.tools.filter(matches), entry.refused.filter(({ name }) => matches(name))];
  return matches('') || tools.length + refused.length > 0 ? [{ ...entry, tools, refused }] : [];
}

const isCallable = (store: Store, { sessionId }: Entry) =>
  sessionId === undefined || sessionId === store.ownSession;

/** Of all the links only `stop` is reached by Tab, so that a long list is one key to pass. */
function entryView(store: Store, entry: Entry, stop: string | undefined) {
  const { name: provider, sessionId, link, tools, refused } = entry;
  const toolView = (name: string) => {
    const tool = qualified({ provider, name });
    return isCallable(store, entry)
      ? html`<li><a href=${linkTo({ view: 'tools', tool })} tabindex=${tool === stop ? 0 : -1} aria-current=${tool === store.bench.name ? 'true' : nothing} @click=${() => focusOn('#tool')}>${inert(name)}</a></li>`
      : html`<li><span>${inert(name)}</span></li>`;
  };
  return html`<div class="provider">
    <h2><bdi>${inert(provider)}</bdi> ${standingBadge(store, entry)}</h2>
    ${reasonView(store, entry)}
    ${sessionId === undefined ? nothing : html`<p class="meta">Only in session <bdi>${inert(sessionId)}</bdi></p>`}
    ${link && tools.length + refused.length === 0 ? html`<p class="meta">It has no tools at the moment.</p>` : nothing}
    <ul>
      ${refused.map(
        ({ name, reason }) =>
          html`<li><span>${inert(name || '(no name)')} ${badge('bad', 'refused')}<small>${inert(reason)}</small></span></li>`,
      )}
      ${repeat(tools, (name) => name, toolView)}
    </ul>
  </div>`;
}

function onKey(event: KeyboardEvent): void {
  const { key, target } = event;
  const stops = [...document.querySelectorAll<HTMLElement>('.catalog :is(input, a)')];
  const at = target instanceof HTMLElement ? stops.indexOf(target) : -1;
  const moves: Record<string, number> = {
    ArrowDown: at + 1,
    ArrowUp: at - 1,
    ...(at === 0 ? { Enter: 1 } : { Home: 1, End: stops.length - 1 }),
  };
  const next = stops[moves[key] ?? -1];
  if (!next || event.isComposing) return;
  event.preventDefault();
  if (key === 'Enter') next.click();
  else next.focus();
}

export function catalogView(store: Store) {
  const entries = entriesOf(store).flatMap(filtered);
  const links = entries
    .filter((entry) => isCallable(store, entry))
    .flatMap(({ name: provider, tools }) => tools.map((name) => qualified({ provider, name })));
  const stop = links.find((name) => name === store.bench.name) ?? links[0];
  const onInput = ({ target }: Event) => {
    if (target instanceof HTMLInputElement) filter = target.value;
    store.changed();
  };
  return html`<nav class="catalog region" tabindex="-1" aria-label="Providers and tools" @keydown=${onKey}>
    <input type="search" aria-label="Filter tools" placeholder="Filter tools, then ↓ or Enter" .value=${filter} @input=${onInput} />
    <p class="meta" role="status">${entries.length === 0 && filter ? `No tool matches “${inert(filter)}”.` : nothing}</p>
    ${repeat(
      entries,
      ({ key }) => key,
      (entry) => entryView(store, entry, stop),
    )}
  </nav>`;
}
