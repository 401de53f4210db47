import { inert, type RawFrame } from '#protocol';

/** One thing that happened in a run. With `from` and `to` the same, it happened in place. */
export interface TraceEntry {
  readonly from: string;
  readonly to: string;
  readonly text: string;
}

export function describeFrame(frame: RawFrame, call: number | undefined): string {
  const { kind, interactionId, index, chunks, received, code } = frame;
  const details = [interactionId, index, chunks, received, code].filter((detail) => detail !== undefined);
  return [
    kind.replace('client.capability.', ''),
    ...details,
    ...(call === undefined ? [] : [`(call ${call})`]),
  ].join(' ');
}

/** A trace as text, a line for each step. */
export function formatTrace(trace: readonly TraceEntry[]): string {
  return trace
    .map(({ from, to, text }) => `${(from === to ? from : `${from} -> ${to}`).padEnd(15)} ${inert(text)}\n`)
    .join('');
}

/** These come first, in this order. Any other name may be no identifier, and is given one. */
const PLAIN_PARTIES = ['caller', 'host', 'a', 'b'];

/** A Mermaid sequence diagram. Whatever Mermaid would read as syntax is written as an entity. */
export function toMermaid(trace: readonly TraceEntry[]): string {
  const textOf = (text: string) =>
    inert(text).replace(/[^\w (),./[\]-]/gu, (char) => `#${char.codePointAt(0)};`);
  const present = new Set(trace.flatMap(({ from, to }) => [from, to]));
  const parties = [...new Set([...PLAIN_PARTIES.filter((name) => present.has(name)), ...present])];
  const idOf = (name: string) => (PLAIN_PARTIES.includes(name) ? name : `p${parties.indexOf(name)}`);
  const heads = parties.map(
    (name) => `participant ${idOf(name)}${idOf(name) === name ? '' : ` as ${textOf(name)}`}`,
  );
  const lines = trace.map(({ from, to, text }) =>
    from === to ? `Note over ${idOf(from)}: ${textOf(text)}` : `${idOf(from)}->>${idOf(to)}: ${textOf(text)}`,
  );
  return `${['sequenceDiagram', ...heads, ...lines].join('\n  ')}\n`;
}
