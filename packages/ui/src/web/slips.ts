// Keeps a click or a key that was meant for something else from pressing a button.

/** Longer than the gap in a double-click, and than the wait before a held key repeats. */
export const SETTLE_MS = 600;

/** The guards of the cards on the page. */
const watching = new Set<SlipGuard>();

/** Where an element is in the window, and where it is in the layout, which scrolling does not change. */
function placeOf(element: HTMLElement) {
  const { x, y } = element.getBoundingClientRect();
  let [left, top] = [0, 0];
  for (let at: Element | null = element; at instanceof HTMLElement; at = at.offsetParent) {
    left += at.offsetLeft;
    top += at.offsetTop;
  }
  return { seen: `${Math.round(x)},${Math.round(y)}`, laid: `${left},${top}` };
}

/** Holds a form's buttons for a moment after anything that a person may not have taken in yet. */
export class SlipGuard {
  readonly #buttons: readonly HTMLElement[];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #frame = 0;
  #place: ReturnType<typeof placeOf> | undefined;
  /** Someone who has typed in a form has seen it, so their Enter need not wait. */
  #hasTyped = false;

  constructor(form: HTMLFormElement, buttons: readonly HTMLElement[]) {
    this.#buttons = buttons;
    const isButton = (target: unknown) => buttons.some((button) => button === target);
    const refuse = (event: Event) => {
      event.preventDefault();
      event.stopPropagation();
      this.hold();
    };
    const onClick = (event: MouseEvent) => {
      // What a script does is no slip.
      if (!event.isTrusted || !isButton(event.target)) return;
      this.#look();
      const isByKey = event.detail === 0;
      if (this.#timer && !(isByKey && this.#hasTyped)) refuse(event);
    };
    const onKey = (event: KeyboardEvent) => {
      const { key, target, repeat } = event;
      const isOneLine = target instanceof HTMLElement && target.matches('input, [aria-multiline=false]');
      const presses = key === 'Enter' ? isOneLine || isButton(target) : key === ' ' && isButton(target);
      if (presses && (repeat || (this.#timer && !this.#hasTyped))) refuse(event);
    };
    form.addEventListener('click', onClick, true);
    form.addEventListener('keydown', onKey, true);
    form.addEventListener('pointerdown', ({ target }) => this.#timer && isButton(target) && this.hold());
    form.addEventListener('input', () => {
      this.#hasTyped = true;
    });
  }

  /** Takes no click and no key for a moment. */
  hold(): void {
    this.#hasTyped = false;
    this.#settle();
  }

  /** Holds the buttons now, and again whenever they move, until `unwatch`. */
  watch(): void {
    cancelAnimationFrame(this.#frame);
    watching.add(this);
    this.hold();
    // No observer reports that an element has moved.
    const eachFrame = () => {
      this.#look();
      this.#frame = requestAnimationFrame(eachFrame);
    };
    this.#frame = requestAnimationFrame(eachFrame);
  }

  unwatch(): void {
    if (!watching.delete(this)) return;
    cancelAnimationFrame(this.#frame);
    clearTimeout(this.#timer);
    // A page that gets shorter may scroll, and so move the other cards with no change to their layout.
    for (const other of watching) other.#settle();
  }

  #look(): void {
    const [button] = this.#buttons;
    if (!button || !watching.has(this)) return;
    const [before, now] = [this.#place, placeOf(button)];
    this.#place = now;
    if (before?.seen !== now.seen && before?.laid !== now.laid) this.#settle();
  }

  #settle(): void {
    clearTimeout(this.#timer);
    for (const button of this.#buttons) button.ariaDisabled = 'true';
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      for (const button of this.#buttons) button.ariaDisabled = null;
    }, SETTLE_MS);
  }
}
