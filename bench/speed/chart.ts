import type { Samples } from './compare.js';
import { figure } from './measure.js';
import { isCommon } from './pairings.js';
import { BASELINE, peers } from './systems.js';
import { advantage } from './tables.js';
import { workloads } from './workloads.js';

const COLUMNS = 3;
const PANEL = { width: 320, label: 100, bar: 160, row: 17, head: 26, gap: 14 };

function colourOf(system: string): string {
  if (system.startsWith('capbroker')) return '#2563eb';
  return system.startsWith('floor') ? '#cbd5e1' : '#64748b';
}

/** One panel for each workload, with a bar for each system's advantage over the baseline. */
export function chart(samples: Samples, measured: readonly string[]): string {
  const systems = measured.filter((name) => name in peers);
  const height = PANEL.head + systems.length * PANEL.row + PANEL.gap;
  const panels = [...samples.keys()].filter(isCommon).map((workload, at) => {
    const times = systems.map((system) => advantage(samples, workload, system));
    const bars = systems.map((system, row) => {
      const y = PANEL.head + row * PANEL.row;
      const value = times[row] ?? 0;
      const width = Math.max(1, Math.round((PANEL.bar * value) / Math.max(...times)));
      return [
        `<text x="${PANEL.label - 6}" y="${y + 10}" text-anchor="end">${system}</text>`,
        `<rect x="${PANEL.label}" y="${y}" width="${width}" height="12" fill="${colourOf(system)}"/>`,
        `<text x="${PANEL.label + width + 4}" y="${y + 10}">${figure(value)}×</text>`,
      ].join('');
    });
    const place = `${10 + (at % COLUMNS) * PANEL.width},${34 + Math.floor(at / COLUMNS) * height}`;
    return `<g transform="translate(${place})"><text y="16" font-weight="bold">${workloads[workload]?.title}</text>\n${bars.join('\n')}</g>`;
  });
  const title = `Times better than ${BASELINE}; longer is better`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${COLUMNS * PANEL.width} ${40 + Math.ceil(panels.length / COLUMNS) * height}" font-family="sans-serif" font-size="11" fill="#0f172a">`,
    `<title>${title}</title><rect width="100%" height="100%" fill="#fff"/><text x="10" y="22" font-size="14" font-weight="bold">${title}</text>`,
    ...panels,
    '</svg>\n',
  ].join('\n');
}
