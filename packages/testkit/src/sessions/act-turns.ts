import { type Life, type TurnFacts, textOf } from './facts.js';
import type { Model } from './model.js';
import type { Stage } from './stage.js';
import type { Size, StepOf } from './transcript.js';

function turnOf(
  model: Model,
  life: Life,
  number: number,
  size: Size = 'small',
  isStubborn = false,
): TurnFacts {
  const turnId = `t${number}`;
  const facts = life.turns.get(turnId) ?? {
    turnId,
    prompt: textOf(`prompt ${number}`, size),
    isStubborn,
    moment: model.moment,
    isAcknowledged: false,
    isCancelled: false,
    isForestalled: false,
    isOver: false,
    starts: 0,
    text: '',
    thought: '',
  };
  life.turns.set(turnId, facts);
  return facts;
}

export function prompt(stage: Stage, step: StepOf<'prompt'>): boolean {
  const { model } = stage;
  const { session, client: from, lost } = step;
  const life = model.live(session);
  if (!life || stage.opening.has(session)) return false;
  const facts = turnOf(model, life, step.turn, step.size, step.stubborn);
  const { turnId, isAcknowledged } = facts;
  const isBusy = [...life.turns.values()].some((other) => other !== facts && !other.isOver);
  const sending = {
    from,
    what: `prompt ${turnId}`,
    life,
    lost,
    expects: isBusy && !isAcknowledged ? ['turn_in_progress'] : [],
  };
  stage.send(
    sending,
    () => stage.client(from, session).prompt(facts.prompt, { turnId }),
    (fate) => {
      facts.isAcknowledged ||= fate === 'done';
    },
  );
  return true;
}

export function stopTurn(stage: Stage, { session, client: from, turn }: StepOf<'stop'>): boolean {
  const { model } = stage;
  const life = model.live(session);
  if (!life || stage.opening.has(session)) return false;
  const facts = turn === undefined ? undefined : turnOf(model, life, turn);
  const running = stage.server.puppets.turns.get(session);
  for (const one of facts ? [facts] : life.turns.values()) one.isCancelled = true;
  const request = () => stage.client(from, session).cancel({ turnId: facts?.turnId });
  stage.send({ from, what: `stop ${facts?.turnId ?? 'any'}`, life }, request, (fate) => {
    if (fate !== 'done') return;
    if (facts?.starts === 0 && !model.had('outage', facts.moment)) facts.isForestalled = true;
    const isMeant = running && (facts ?? running.facts) === running.facts;
    if (isMeant && !running.facts.ending && !running.turn.signal.aborted)
      model.fail('turns', `turn ${running.facts.turnId} was not told of its cancel`);
  });
  return true;
}

export function driveTurn({ server, model }: Stage, { session, act, size }: StepOf<'turn'>): boolean {
  const running = server.puppets.turns.get(session);
  if (!running) return false;
  const { turn, facts } = running;
  if (act === 'return' || act === 'throw') {
    running.end(act === 'return' ? 'end_turn' : 'error');
    return true;
  }
  const text = textOf(`[${model.moment}]`, size);
  if (!turn.signal.aborted) facts[act === 'say' ? 'text' : 'thought'] += text;
  if (act === 'say') turn.emitText(text);
  else turn.emitThought(text);
  return true;
}
