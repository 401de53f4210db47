import { type PendingRequest, ServerError } from 'capbroker/client';
import { html, nothing } from 'lit-html';
import { guard } from 'lit-html/directives/guard.js';
import { repeat } from 'lit-html/directives/repeat.js';
import { idOfRequest, whyNotDecider } from '#contract';
import { askerOf, termsOf } from '#display';
import { inert, messageOf } from '#protocol';
import { argumentsBox } from '../../web/arguments-box.js';
import type { CapabilityForm } from '../../web/element.js';
import { focusOn } from '../focus.js';
import type { Store } from '../store.js';
import { badge, empty, when } from './parts.js';

/** The request's own card is about to go, so this is said above the page. */
function tellLate(store: Store, message: string): void {
  store.problem = message;
  store.changed();
}

async function deliver(store: Store, element: CapabilityForm, sending: Promise<unknown>): Promise<void> {
  Object.assign(element, { busy: true, error: '' });
  await sending.catch((error) => {
    const isLate = error instanceof ServerError && error.code === 'already_resolved';
    if (isLate) tellLate(store, error.message);
    Object.assign(element, { busy: isLate, error: messageOf(error) });
  });
}

function elementFor(store: Store, request: PendingRequest): CapabilityForm {
  const element = document.createElement('capability-form');
  element.dataset.draft = idOfRequest(request);
  const session = store.server.session(request.sessionId);
  if ('form' in request) {
    element.form = request.form;
    element.addEventListener('answer', ({ detail }) =>
      deliver(store, element, session.answer(request.interactionId, detail)),
    );
  } else {
    element.permission = request;
    element.addEventListener('decision', ({ detail }) =>
      deliver(
        store,
        element,
        session.respondToPermission(request.requestId, detail, {
          onLate: (message) => tellLate(store, message),
        }),
      ),
    );
  }
  return element;
}

function requestView(store: Store, request: PendingRequest) {
  const element = guard([store], () => elementFor(store, request));
  if ('form' in request) return element;
  const why = whyNotDecider(store.me, request);
  if (!why) return element;
  return html`<div class="cf card">
    <p class="asker"><b>${askerOf(request)}</b> waits for someone else's approval</p>
    <p class="note">${termsOf(request).join('\n')}</p>
    ${guard([store], () => argumentsBox(request.args))}
    <p class="note">You cannot decide it: ${inert(why)}.</p>
  </div>`;
}

/** The oldest, so that nothing moves under the pointer when a request arrives. */
const shownOf = ({ inbox }: Store) =>
  [...inbox.permissions, ...inbox.interactions].sort((one, other) => one.at - other.at).slice(0, 50);

const anchorOf = (request: PendingRequest) => `request-${idOfRequest(request)}`;

/** Leads to the card that a call waits on. The focus lands around the card, where a stray key presses nothing. */
export function requestButton(store: Store, sessionId: string, callId: string) {
  const request = shownOf(store).find((one) => one.sessionId === sessionId && one.callId === callId);
  if (!request) return nothing;
  return html`<button @click=${() => focusOn(`#${CSS.escape(anchorOf(request))}`)}>Go to its request</button>`;
}

/** Each element is made once, so that what has been typed outlives every refresh. */
export function inboxView(store: Store) {
  const shown = shownOf(store);
  const isKnown = store.link === 'up';
  return html`<aside class="inbox region ${store.waiting > 0 ? '' : 'idle'}" tabindex="-1" aria-label="Inbox">
    <h2>Inbox <span role="status">${store.waiting > 0 ? badge('wait', `${store.waiting} waiting`) : nothing}</span></h2>
    ${store.link === 'down' ? empty('Not known', 'What still waits will be shown when the server is back.') : nothing}
    ${isKnown && shown.length === 0 ? empty('Nothing is waiting', 'Forms and permission requests that are yours to see appear here.') : nothing}
    ${repeat(
      shown,
      idOfRequest,
      (
        request,
      ) => html`<div id=${anchorOf(request)} role="group" aria-label="Request" tabindex="-1" ?hidden=${!isKnown}>
        <p class="meta">Session <bdi>${inert(request.sessionId)}</bdi> · ${when(request.at)}</p>
        ${requestView(store, request)}
      </div>`,
    )}
    ${store.waiting > shown.length ? html`<p class="meta">${store.waiting - shown.length} more will appear as these are answered.</p>` : nothing}
  </aside>`;
}
