import { type Answer, type Form, onAbort } from '#protocol';
import type { PermissionSubject } from '../permission-text.js';
import { type Decision, formCard, permissionCard } from './cards.js';
import { h } from './dom.js';
import { formStyles } from './styles.js';

export type { Decision };

/** `<capability-form>`. It shows one form or one permission request, and nothing while it has neither. */
export interface CapabilityForm extends HTMLElement {
  /** Set it to show a form. A valid answer is the `detail` of an `answer` event. */
  form: Form | undefined;
  /** Set it to ask for permission. The reply is the `detail` of a `decision` event. */
  permission: PermissionSubject | undefined;
  /** While true, no further reply is taken. */
  busy: boolean;
  /** Shown under the buttons, such as why an answer could not be delivered. */
  error: string;
}

declare global {
  interface HTMLElementTagNameMap {
    'capability-form': CapabilityForm;
  }
  interface HTMLElementEventMap {
    answer: CustomEvent<Answer>;
    decision: CustomEvent<Decision>;
  }
}

const TAG = 'capability-form';

/** A function, since there is no `HTMLElement` to extend where a page is rendered on a server. */
const elementClass = () =>
  class extends HTMLElement implements CapabilityForm {
    readonly #root = this.attachShadow({ mode: 'open', delegatesFocus: true });
    readonly #error = h('p', { className: 'problem', role: 'alert' });
    #form: Form | undefined;
    #permission: PermissionSubject | undefined;
    #busy = false;

    connectedCallback() {
      this.#root.adoptedStyleSheets = [formStyles()];
      // A value that was set before this class was defined hides its setter.
      for (const name of ['form', 'permission', 'busy', 'error'] as const) {
        if (!Object.hasOwn(this, name)) continue;
        const value = this[name];
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
    }

    get form() {
      return this.#form;
    }
    set form(form) {
      if (form === this.#form) return;
      [this.#form, this.#permission] = [form, undefined];
      this.#show(form && formCard(form, (answer) => this.#reply('answer', answer)));
    }

    get permission() {
      return this.#permission;
    }
    set permission(call) {
      if (call === this.#permission) return;
      [this.#form, this.#permission] = [undefined, call];
      this.#show(call && permissionCard(call, (decision) => this.#reply('decision', decision)));
    }

    get busy() {
      return this.#busy;
    }
    set busy(busy) {
      this.#busy = busy;
      this.#root.firstElementChild?.setAttribute('aria-busy', String(busy));
    }

    get error() {
      return this.#error.textContent ?? '';
    }
    set error(message) {
      this.#error.textContent = message;
    }

    #show(card: HTMLElement | undefined) {
      card?.append(this.#error);
      this.#root.replaceChildren(...(card ? [card] : []));
      Object.assign(this, { busy: false, error: '' });
    }

    #reply(type: 'answer' | 'decision', detail: Answer | Decision) {
      if (!this.#busy) this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
    }
  };

if (typeof customElements !== 'undefined' && !customElements.get(TAG))
  customElements.define(TAG, elementClass());

/**
 * A ready `onInteraction` and `onPermission`. Each request gets an element in `container`, which is removed
 * when it is answered or withdrawn.
 */
export function webPrompts(container: Element) {
  const show = <Reply>(
    signal: AbortSignal,
    ifWithdrawn: Reply,
    fill: (element: CapabilityForm, reply: (reply: Reply) => void) => void,
  ) =>
    new Promise<Reply>((resolve) => {
      if (signal.aborted) return resolve(ifWithdrawn);
      const element = document.createElement(TAG);
      const reply = (given: Reply) => {
        unwatch();
        element.remove();
        resolve(given);
      };
      const unwatch = onAbort(signal, () => reply(ifWithdrawn));
      fill(element, reply);
      container.append(element);
    });
  return {
    onInteraction: (form: Form, { signal }: { readonly signal: AbortSignal }) =>
      show<Answer>(signal, { action: 'cancel' }, (element, reply) => {
        element.form = form;
        element.addEventListener('answer', ({ detail }) => reply(detail));
      }),
    onPermission: (call: PermissionSubject, { signal }: { readonly signal: AbortSignal }) =>
      show<Decision & { readonly surface?: string }>(signal, { decision: 'deny' }, (element, reply) => {
        element.permission = call;
        element.addEventListener('decision', ({ detail }) => reply({ ...detail, surface: 'web' }));
      }),
  };
}
