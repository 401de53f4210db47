import { type CommandTranscript, labelOf, type Step } from './transcript.js';

const isFrill = (step: Step) => step.do === 'novelty' || step.do === 'ping';

function* plainerSteps(step: Step): Generator<Step> {
  const { write, ...whole } = step;
  if (write) yield whole;
  if (step.do === 'answer' && step.with !== 'accept') yield { ...step, with: 'accept' };
  if (step.do !== 'call') return;
  if (step.tool === 'echo' && step.value !== 'plain') yield { ...step, value: 'plain' };
  if (step.tool === 'ask' && step.forms > 1) yield { ...step, forms: step.forms - 1 };
}

/** Plainer runs with as many steps. */
export function* simplify({ setup, steps }: CommandTranscript): Generator<CommandTranscript> {
  for (const quirk of setup.quirks)
    yield { setup: { ...setup, quirks: setup.quirks.filter((other) => other !== quirk) }, steps };
  for (const [at, step] of steps.entries()) {
    for (const plainer of plainerSteps(step)) yield { setup, steps: steps.with(at, plainer) };
  }
}

/** Each try starts a process, so these guesses come first: no frills, the suspect alone, and half of the other calls. */
export function* narrow(
  { setup, steps }: CommandTranscript,
  suspect: number | undefined,
): Generator<CommandTranscript> {
  const others = [...new Set(steps.map(labelOf))].filter((label) => label !== suspect);
  const without = (labels: readonly unknown[]) => steps.filter((step) => !labels.includes(labelOf(step)));
  if (others.length > 0) yield { setup, steps: without(others) };
  if (setup.quirks.length > 0 || steps.some((step) => step.write || isFrill(step))) {
    const plain = steps.filter((step) => !isFrill(step)).map(({ write: _write, ...whole }) => whole);
    yield { setup: { ...setup, quirks: [] }, steps: plain };
  }
  for (let size = Math.ceil(others.length / 2); size >= 1; size >>= 1) {
    for (let at = 0; at < others.length; at += size)
      yield { setup, steps: without(others.slice(at, at + size)) };
  }
}
