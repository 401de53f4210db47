// Which images a request leaves out and why, and what the person is told of it.
import type { Round } from './history.js';
import { imagesIn, imagesToShow, PER_REQUEST } from './messages.js';
import type { Image } from './output.js';

/** Whose images go: every recent turn's, this turn's, or none since they were refused or are turned off. */
export type Reach = 'recent' | 'own' | 'refused' | 'off';

const REFUSED = 'the endpoint refused a request with images';
const REASONS: Record<Reach, string> = {
  recent: `a request holds at most ${PER_REQUEST.images} images, and ${PER_REQUEST.bytes / 1e6} MB of them`,
  own: REFUSED,
  refused: REFUSED,
  off: 'images are turned off for this model',
};

export function shownAt(reach: Reach, rounds: readonly Round[]): ReadonlySet<Image> {
  if (reach === 'recent') return imagesToShow(rounds);
  return reach === 'own' ? imagesToShow(rounds.slice(-1)) : new Set();
}

/** Earlier turns' images are given up first, so that one which the endpoint cannot read spoils no later turn. */
export function afterRefusal(reach: Reach, rounds: readonly Round[]): Reach {
  const own = shownAt('own', rounds).size;
  return own > 0 && own < shownAt(reach, rounds).size ? 'own' : 'refused';
}

/** The turn's own images that a request leaves out, and any that a refusal cost it, each with its reason. */
export function unshownAt(reach: Reach, rounds: readonly Round[]): [Image, string][] {
  const shown = shownAt(reach, rounds);
  const lost = reach === 'own' || reach === 'refused' ? imagesToShow(rounds) : [];
  return [...rounds.slice(-1).flatMap(imagesIn), ...lost]
    .filter((image) => !shown.has(image))
    .map((image) => [image, image.flaw ?? REASONS[reach]]);
}

export function noticeOf(unshown: ReadonlyMap<Image, string>): string {
  const count = unshown.size === 1 ? '1 image' : `${unshown.size} images`;
  return `\n\n[The model was not shown ${count}: ${[...new Set(unshown.values())].join('; ')}.]`;
}
