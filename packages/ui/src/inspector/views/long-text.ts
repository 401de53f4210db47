import { html, nothing } from 'lit-html';
import { guard } from 'lit-html/directives/guard.js';
import { keyed } from 'lit-html/directives/keyed.js';
import { piecesOf } from '#display';

/** As much as a browser lays out without a pause. */
const PIECE = 100_000;

/** Text in a box of bounded height. A long one comes a piece at a time, and all of it can be reached. */
export function longText(whole: string, label: string) {
  return guard([whole], () => {
    const pieces = piecesOf(whole, PIECE);
    const box = Object.assign(document.createElement('pre'), {
      className: 'box',
      tabIndex: 0,
      role: 'group',
    });
    box.ariaLabel = label;
    box.textContent = pieces[0] ?? '';
    const turnTo = ({ target }: Event) => {
      if (!(target instanceof HTMLSelectElement)) return;
      box.textContent = pieces[target.selectedIndex] ?? '';
      box.scrollTop = 0;
    };
    const parts = html`<p><select aria-label="Part of: ${label}" @change=${turnTo}>
      ${pieces.map((_, index) => html`<option>Part ${index + 1} of ${pieces.length}</option>`)}
    </select></p>`;
    return html`${box}${pieces.length > 1 ? keyed(box, parts) : nothing}`;
  });
}
