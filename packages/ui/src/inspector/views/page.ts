import { html, nothing } from 'lit-html';
import { focusOn } from '../focus.js';
import type { Store } from '../store.js';
import { inboxView } from './inbox.js';
import { badge, empty, linkTo } from './parts.js';
import { permissionsView } from './permissions.js';
import { timelineView } from './timeline.js';
import { toolsView } from './tools.js';

const VIEWS = [
  { id: 'tools', title: 'Tools', view: toolsView },
  { id: 'timeline', title: 'Timeline', view: timelineView },
  { id: 'permissions', title: 'Permissions', view: permissionsView },
] as const;

const brand = html`<h1><img src="icon.svg" alt="" width="24" height="24" />capbroker</h1>`;

export function signInView(wasRefused: boolean, signIn: (token: string) => void) {
  const submit = (event: SubmitEvent) => {
    event.preventDefault();
    signIn(document.querySelector('input')?.value.trim() ?? '');
  };
  return html`<main class="sign-in region" tabindex="-1">
    <form class="cf card" @submit=${submit}>
      ${brand}
      <div class="field">
        <label for="token">Token</label>
        <input id="token" type="password" autocomplete="off" required />
        <p class="note">Paste your own token, or the one that capbroker serve printed.</p>
        <p class="problem" role="alert">${wasRefused ? 'The server refused that token. A restart makes a new one: open the new link that capbroker serve printed.' : nothing}</p>
      </div>
      <div class="actions"><button class="primary">Connect</button></div>
    </form>
  </main>`;
}

function linkBadge({ link, isStalled }: Store) {
  if (link === 'down') return badge('wait', 'Reconnecting…');
  if (isStalled) return badge('wait', 'Not answering…');
  return link === 'up' ? badge('good', 'Connected') : badge('wait', 'Connecting…');
}

function linkBanner({ link, isStalled }: Store) {
  if (link !== 'down' && !isStalled) return nothing;
  const text =
    link === 'down'
      ? 'The server is not answering. Trying again. If it was restarted on another port, open the new link that capbroker serve printed.'
      : 'The server is slow to answer, so this may be out of date.';
  return html`<p class="banner wait" role="alert">${text}</p>`;
}

function mainView(store: Store, { id, view }: (typeof VIEWS)[number], route: URLSearchParams) {
  if (store.link === 'connecting') return empty('Loading…', '');
  // A tool's form is the person's own work. The other views are all the server's word.
  if (store.link === 'up' || id === 'tools') return view(store, route);
  return empty('Not known', 'This will be shown when the server is back.');
}

export function pageView(store: Store, route: URLSearchParams) {
  const views = store.mayCall ? VIEWS : ([VIEWS[2]] as const);
  const current = views.find(({ id }) => id === route.get('view')) ?? views[0];
  const { problem } = store;
  const dismiss = () => {
    store.problem = '';
    store.changed();
  };
  return html`
    <header>
      <button class="skip" @click=${() => focusOn(current.id === 'tools' ? '#tool' : 'main')}>Skip to the ${current.id === 'tools' ? 'form' : 'list'}</button>
      ${brand}
      <nav aria-label="Views">
        ${views.map(({ id, title }) => html`<a href=${linkTo({ view: id })} aria-current=${id === current.id ? 'page' : nothing} @click=${() => focusOn('main', { preventScroll: true })}>${title}</a>`)}
      </nav>
      <span role="status">${linkBadge(store)}</span>
    </header>
    ${linkBanner(store)}
    ${problem ? html`<p class="banner bad floating" role="alert">${problem} <button @click=${dismiss}>Dismiss</button></p>` : nothing}
    <div class="columns">
      ${inboxView(store)}
      <main class="region" tabindex="-1">${mainView(store, current, route)}</main>
    </div>
  `;
}
