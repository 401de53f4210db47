/** What last had the focus, and then each thing around it. */
let trail: HTMLElement[] = [];

export function watchFocus(): void {
  addEventListener('focusin', (event) => {
    trail = event.composedPath().filter((node) => node instanceof HTMLElement);
  });
}

const canHoldFocus = (element: HTMLElement) => element.checkVisibility() && !element.matches(':disabled');

/** If what had the focus has gone, gives it to the region around. Never to a control, which the next key would press. */
export function rescueFocus(): void {
  const [last] = trail;
  const { activeElement, body } = document;
  if (!last || canHoldFocus(last)) return;
  if (activeElement !== body && !trail.some((one) => one === activeElement)) return;
  const region = trail.find((one) => one.matches('.region') && canHoldFocus(one));
  (region ?? document.querySelector('main'))?.focus({ preventScroll: true });
}

export const focusOn = (selector: string, options?: FocusOptions) =>
  document.querySelector<HTMLElement>(selector)?.focus(options);
