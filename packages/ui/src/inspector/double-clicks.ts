import { SETTLE_MS } from '../web/slips.js';

/** How far a hand may drift between the two clicks, in pixels. */
const DRIFT = 5;

/** The second click of a double-click presses no button that has come under the pointer since the first. */
export function watchDoubleClicks(): void {
  let last: { readonly click: MouseEvent; readonly pressed: EventTarget | undefined } | undefined;
  const onClick = (click: MouseEvent) => {
    // A click by a key, or by a script.
    if (click.detail === 0) return;
    const pressed = click
      .composedPath()
      .find((node) => node instanceof Element && node.matches('button, a.button'));
    const isSecond =
      last !== undefined &&
      click.timeStamp - last.click.timeStamp < SETTLE_MS &&
      Math.hypot(click.clientX - last.click.clientX, click.clientY - last.click.clientY) <= DRIFT;
    if (isSecond && pressed && pressed !== last?.pressed) {
      click.preventDefault();
      click.stopPropagation();
    } else last = { click, pressed };
  };
  addEventListener('click', onClick, true);
}
