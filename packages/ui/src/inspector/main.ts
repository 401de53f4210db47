import './no-eval.js';
import '../web/element.js';
import { render } from 'lit-html';
import { formStyles } from '../web/styles.js';
import { watchDoubleClicks } from './double-clicks.js';
import { rescueFocus, watchFocus } from './focus.js';
import { Store } from './store.js';
import { pageView, signInView } from './views/page.js';
import { currentRoute, DRAW_MS } from './views/parts.js';

const TOKEN_KEY = 'capbroker.token';
/** How often the bars of running calls grow. */
const TICK_MS = 250;

let store: Store | undefined;
let isDue = false;

function draw(): void {
  isDue = false;
  const saved = localStorage.getItem(TOKEN_KEY);
  // The new link has been opened in another tab.
  if (store?.link === 'refused' && saved && saved !== store.token) connect(saved);
  const waiting = store?.waiting ?? 0;
  document.title = `${waiting > 0 ? `(${waiting}) ` : ''}capbroker inspector`;
  const view =
    store && store.link !== 'refused'
      ? pageView(store, currentRoute())
      : signInView(store !== undefined, signIn);
  render(view, document.body);
  rescueFocus();
}

/** A timer, since a tab in the background gets no animation frames and its title must still count what waits. */
function redraw(): void {
  if (!isDue) setTimeout(draw, DRAW_MS);
  isDue = true;
}

function connect(token: string | null): void {
  store?.stop();
  store = undefined;
  if (token && /^[!-~]+$/.test(token)) {
    localStorage.setItem(TOKEN_KEY, token);
    store = new Store(new URL('.', location.href).href, token, redraw);
  }
}

function signIn(token: string | null): void {
  connect(token);
  draw();
}

/** Takes the token out of the address, and so out of bookmarks and screenshots. */
function takeToken(): string | null {
  const token = currentRoute().get('token');
  if (token) history.replaceState(null, '', location.pathname);
  return token;
}

document.adoptedStyleSheets = [formStyles()];
addEventListener('hashchange', () => {
  const token = takeToken();
  if (token) signIn(token);
  else draw();
});
addEventListener('storage', redraw);
// At once, since the next key may act on what the filter leaves.
addEventListener('input', () => isDue && draw());
watchFocus();
watchDoubleClicks();
setInterval(() => store?.calls.items.some(({ state }) => state === 'running') && redraw(), TICK_MS);
signIn(takeToken() ?? localStorage.getItem(TOKEN_KEY));
