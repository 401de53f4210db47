// All that a card had to cut, in a modal with as many pages as it takes.
import type { types } from '@slack/bolt';
import { ACTION_PREFIX } from './card.js';
import { plain, sections } from './text.js';

export const PAGE_ACTION = 'page_';
/** Within a modal's size even if every character takes twelve bytes, as an escaped emoji does. */
const SECTIONS_PER_PAGE = 13;

/** `at` counts from 0. The buttons carry the request's id. */
export function pageOf(text: string, at: number, requestId: string): types.ModalView {
  const all = sections(text);
  const count = Math.ceil(all.length / SECTIONS_PER_PAGE);
  const blocks: types.KnownBlock[] = all.slice(at * SECTIONS_PER_PAGE, (at + 1) * SECTIONS_PER_PAGE);
  const elements = Object.entries({ Previous: at - 1, Next: at + 1 })
    .filter(([, to]) => to >= 0 && to < count)
    .map(
      ([label, to]): types.Button => ({
        type: 'button',
        action_id: ACTION_PREFIX + PAGE_ACTION + to,
        text: plain(label, 75),
        value: requestId,
      }),
    );
  if (elements.length > 0) blocks.push({ type: 'actions', elements });
  return { type: 'modal', title: plain(`Page ${at + 1} of ${count}`, 24), close: plain('Close', 24), blocks };
}
