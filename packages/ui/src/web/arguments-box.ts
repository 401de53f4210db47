import { argumentsPreview, piecesOf } from '#display';
import { h } from './dom.js';

const PREVIEW_LENGTH = 4_000;
/** As much as a browser lays out without a pause. */
const PART_LENGTH = 50_000;

/** A box that may need scrolling is one more stop for the keyboard, so a short text gets none. */
function box(text: string, ariaLabel: string): HTMLElement {
  const isShort = text.length <= 400 && text.split('\n').length <= 12;
  return h('pre', isShort ? {} : { className: 'long', tabIndex: 0, role: 'group', ariaLabel }, text);
}

function inParts(whole: string): HTMLElement[] {
  const parts = piecesOf(whole, PART_LENGTH);
  const text = box(parts[0] ?? '', 'All arguments');
  if (parts.length === 1) return [text];
  let at = 0;
  const place = h('span', { className: 'note', role: 'status' }, `Part 1 of ${parts.length}`);
  const turn = (label: string, by: number) => {
    const onclick = () => {
      at = (at + by + parts.length) % parts.length;
      Object.assign(text, { textContent: parts[at], scrollTop: 0 });
      place.textContent = `Part ${at + 1} of ${parts.length}`;
    };
    return h('button', { type: 'button', onclick }, label);
  };
  return [h('div', { className: 'parts' }, turn('Previous part', -1), turn('Next part', 1), place), text];
}

/** A call's arguments in bounded space. Where that takes a cut, all of them can be opened underneath. */
export function argumentsBox(args: unknown): HTMLElement {
  const { text, whole, isCut } = argumentsPreview(args, PREVIEW_LENGTH);
  const summary = `Shortened above. Show all ${whole.length.toLocaleString('en')} characters`;
  return h(
    'div',
    { className: 'field' },
    box(text, 'Arguments'),
    isCut && h('details', {}, h('summary', {}, summary), ...inParts(whole)),
  );
}
