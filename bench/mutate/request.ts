import { parseArgs } from 'node:util';
import { AREAS, type Area } from './mutants.js';
import type { Draw } from './sample.js';

export const USAGE = `Usage: npm run mutate -- [--sample N] [--sample-seed S] [--area NAME]... [--except-seed S:N[:AREA,...]]...
         [--only ID]... [--list] [--seed N] [--runs N] [--tries N] [--jobs N] [--json FILE]`;

function whole(flag: string, text: string | undefined, least: number): number {
  if (/^\d{1,15}$/.test(text ?? '') && Number(text) >= least) return Number(text);
  throw new Error(`--${flag} takes a whole number from ${least}, not "${text ?? ''}".`);
}

function areasOf(lists: readonly string[]): readonly Area[] {
  const names = lists.flatMap((list) => list.split(','));
  const unknown = names.find((name) => !AREAS.some((area) => area === name));
  if (unknown !== undefined) throw new Error(`"${unknown}" is not one of ${AREAS.join(', ')}.`);
  return AREAS.filter((area) => names.length === 0 || names.includes(area));
}

function earlierDraw(text: string): Draw {
  const [seed, size, ...areas] = text.split(':');
  return { seed: whole('except-seed', seed, 0), size: whole('except-seed', size, 1), areas: areasOf(areas) };
}

export function readRequest(args: string[]) {
  const { values } = parseArgs({
    args,
    options: {
      sample: { type: 'string' },
      'sample-seed': { type: 'string', default: '1' },
      area: { type: 'string', multiple: true, default: [] },
      'except-seed': { type: 'string', multiple: true, default: [] },
      only: { type: 'string', multiple: true },
      list: { type: 'boolean', default: false },
      seed: { type: 'string', default: '1' },
      runs: { type: 'string', default: '1000' },
      tries: { type: 'string', default: '200' },
      jobs: { type: 'string', default: '1' },
      json: { type: 'string' },
    },
  });
  const wanted: Draw = {
    seed: whole('sample-seed', values['sample-seed'], 0),
    size: values.sample === undefined ? Infinity : whole('sample', values.sample, 1),
    areas: areasOf(values.area),
  };
  return {
    wanted,
    earlier: values['except-seed'].map(earlierDraw),
    only: values.only?.flatMap((list) => list.split(',')),
    list: values.list,
    seed: whole('seed', values.seed, 0),
    runs: whole('runs', values.runs, 1),
    tries: whole('tries', values.tries, 1),
    jobs: whole('jobs', values.jobs, 1),
    json: values.json,
  };
}
