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

/** A Mermaid sequence diagram. Whatever Mermaid would read as syntax is written as an entity. */
export function toMermaid(trace: readonly TraceEntry[]): string {
  const parties = ['caller', 'host', 'a', 'b'].filter((name) =>
    trace.some(({ from, to }) => from === name || to === name),
  );
  const lines = trace.map(({ from, to, text }) => {
    const safe = inert(text).replace(/[^\w (),./[\]-]/gu, (char) => `#${char.codePointAt(0)};`);
    return from === to ? `Note over ${from}: ${safe}` : `${from}->>${to}: ${safe}`;
  });
  return `${['sequenceDiagram', ...parties.map((name) => `participant ${name}`), ...lines].join('\n  ')}\n`;
}
