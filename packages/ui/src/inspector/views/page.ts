import { html, nothing } from 'lit-html';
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
  return html`<main class="sign-in">
    <form class="cf card" @submit=${submit}>
      ${brand}
      <div class="field">
        <label for="token">Token</label>
        <input id="token" type="password" autocomplete="off" required />
        <p class="note">Paste your own token, or the one that capbroker serve printed.</p>
        <p class="problem" role="alert">${wasRefused ? 'The server refused that token. A restart makes a new one.' : nothing}</p>
      </div>
      <div class="actions"><button class="primary">Connect</button></div>
    </form>
  </main>`;
}

export function pageView(store: Store, route: URLSearchParams) {
  const views = store.mayCall ? VIEWS : ([VIEWS[2]] as const);
  const current = views.find(({ id }) => id === route.get('view')) ?? views[0];
  const { link, problem } = store;
  const dismiss = () => {
    store.problem = '';
    store.changed();
  };
  return html`
    <header>
      ${brand}
      <nav aria-label="Views">
        ${views.map(({ id, title }) => html`<a href=${linkTo({ view: id })} aria-current=${id === current.id ? 'page' : nothing}>${title}</a>`)}
      </nav>
      <span role="status">${link === 'up' ? badge('good', 'Connected') : badge('wait', link === 'down' ? 'Reconnecting…' : 'Connecting…')}</span>
    </header>
    ${link === 'down' ? html`<p class="banner wait" role="alert">The server is not answering, so this may be out of date. Trying again.</p>` : nothing}
    ${problem ? html`<p class="banner bad" role="alert">${problem} <button @click=${dismiss}>Dismiss</button></p>` : nothing}
    <div class="columns">
      ${inboxView(store)}
      <main>${link === 'connecting' ? empty('Loading…', '') : current.view(store, route)}</main>
    </div>
  `;
}
