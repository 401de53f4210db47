import { type Answer, type Form, onAbort } from '#protocol';
import { type PermissionSubject, withTerms } from '../permission-text.js';
import { type Decision, formCard, permissionCard } from './cards.js';
import { h } from './dom.js';
import { formKeyOf, loadDraft, saveDraft, unstoreDraft, unstoreLeftoversLater } from './drafts.js';
import { fieldsView } from './fields.js';
import { SlipGuard } from './slips.js';
import { formStyles } from './styles.js';

export type { Decision };

/**
 * `<capability-form>`. It shows one form or one permission request, and nothing while it has neither. With a
 * `data-draft` that names the request, what is typed outlives a reload, except for secrets.
 */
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

/** Plain JavaScript can set anything, and a card must not be shown without its true asker. */
function checkForm({ message, requester, fields }: Partial<Form>): void {
  const needed = [
    typeof message !== 'string' && '"message", the text to show',
    (typeof requester?.provider !== 'string' || typeof requester.tool !== 'string') &&
      '"requester", which says who asks as { name, provider, tool }',
    !Array.isArray(fields) && '"fields", a list that may be empty',
  ].filter(Boolean);
  if (needed.length > 0) throw new TypeError(`The form of <${TAG}> needs ${needed.join('; and ')}.`);
}

/** A function, since there is no `HTMLElement` to extend where a page is rendered on a server. */
const elementClass = () =>
  class extends HTMLElement implements CapabilityForm {
    readonly #root = this.attachShadow({ mode: 'open', delegatesFocus: true });
    readonly #error = h('p', { className: 'problem', role: 'alert' });
    #form: Form | undefined;
    #permission: PermissionSubject | undefined;
    #busy = false;
    #guard: SlipGuard | undefined;
    #fields: ReturnType<typeof fieldsView> | undefined;
    /** The name under which the form on show is being kept. */
    #draftKey: string | undefined;

    connectedCallback() {
      this.#root.adoptedStyleSheets = [formStyles()];
      this.#open();
      // A value that was set before this class was defined hides its setter.
      for (const name of ['form', 'permission', 'busy', 'error'] as const) {
        if (!Object.hasOwn(this, name)) continue;
        const value = this[name];
        Reflect.deleteProperty(this, name);
        Reflect.set(this, name, value);
      }
    }

    disconnectedCallback() {
      this.#close();
    }

    override focus(options?: FocusOptions) {
      super.focus(options);
      if (this.isConnected) this.#guard?.hold();
    }

    get form() {
      return this.#form;
    }
    set form(form) {
      if (form === this.#form) return;
      if (form) checkForm(form);
      [this.#form, this.#permission] = [form, undefined];
      this.#fields = form && fieldsView(form.fields);
      this.#show(
        form && this.#fields && formCard(form, this.#fields, (answer) => this.#reply('answer', answer)),
      );
    }

    get permission() {
      return this.#permission;
    }
    set permission(call) {
      if (call === this.#permission) return;
      [this.#form, this.#fields, this.#permission] = [undefined, undefined, call];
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

    #show(card: HTMLFormElement | undefined) {
      this.#close();
      card?.append(this.#error);
      card?.addEventListener('input', () => this.#save());
      this.#root.replaceChildren(...(card ? [card] : []));
      this.#guard = card && new SlipGuard(card, [...card.querySelectorAll<HTMLElement>('.actions > *')]);
      Object.assign(this, { busy: false, error: '' });
      if (this.isConnected) this.#open();
    }

    #open() {
      this.#guard?.watch();
      const { draft: id } = this.dataset;
      this.#draftKey = this.#fields && id ? formKeyOf(id) : undefined;
      const draft = this.#draftKey && loadDraft(this.#draftKey);
      if (!draft) return;
      this.#fields?.fill(draft);
      this.#save();
    }

    #save() {
      if (this.#draftKey && this.#fields) saveDraft(this.#draftKey, this.#fields.draft());
    }

    #close() {
      this.#guard?.unwatch();
      if (this.#draftKey) unstoreDraft(this.#draftKey);
    }

    #reply(type: 'answer' | 'decision', detail: Answer | Decision) {
      if (this.#busy) return;
      this.#guard?.hold();
      this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true }));
    }
  };

if (typeof customElements !== 'undefined' && !customElements.get(TAG)) {
  customElements.define(TAG, elementClass());
  unstoreLeftoversLater();
}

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
    onPermission: (
      call: PermissionSubject,
      context: {
        readonly signal: AbortSignal;
        readonly reason?: string;
        readonly approvers?: readonly string[];
      },
    ) =>
      show<Decision & { readonly surface?: string }>(
        context.signal,
        { decision: 'deny' },
        (element, reply) => {
          element.permission = withTerms(call, context);
          element.addEventListener('decision', ({ detail }) => reply({ ...detail, surface: 'web' }));
        },
      ),
  };
}
