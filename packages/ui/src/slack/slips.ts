// The second half of a double-click. Slack's own times decide, since the two may reach us far apart.
import { Recent } from './recent.js';

const DOUBLE_CLICK_SECONDS = 0.6;

interface Click {
  /** Who clicked, and in which thread. */
  readonly place: string;
  readonly requestId: string;
  readonly choice: string;
  readonly seconds: number;
}

/** Gives a function that says whether a click `repeats` the last, or `strays` onto a yes that has moved under it. */
export function watchForSlips(): (click: Click) => 'repeats' | 'strays' | undefined {
  const latest = new Recent<Click>();
  return (click) => {
    const last = latest.get(click.place);
    latest.set(click.place, click);
    if (!last || !(Math.abs(click.seconds - last.seconds) < DOUBLE_CLICK_SECONDS)) return undefined;
    if (last.requestId === click.requestId) return last.choice === click.choice ? 'repeats' : undefined;
    return click.choice === 'approve' || click.choice === 'accept' ? 'strays' : undefined;
  };
}
