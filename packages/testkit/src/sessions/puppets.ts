import { isDeepStrictEqual } from 'node:util';
import type { HostOptions } from 'capbroker/host';
import type { Tool, ToolContext } from 'capbroker/provider';
import type { Turn } from 'capbroker/session';
import { NotBegunError, onAbort } from '#protocol';
import { type Call, type Request, type TurnFacts, textOf } from './facts.js';
import type { Model } from './model.js';
import { flawOfHistory, groundsOf, hasConsent, POLICY } from './rules.js';
import { type Size, TOOLS } from './transcript.js';

/** A `runTurn` that waits to be told what to do. */
interface RunningTurn {
  readonly facts: TurnFacts;
  readonly turn: Turn;
  end(how: 'end_turn' | 'error'): void;
}

/** The app's side of one process: its tools, policy, handlers and turns, which do as the steps say. */
export class Puppets {
  /** Once its process has crashed, nothing that it goes on to do has happened. */
  isDead = false;
  /** The latest of each session. One that ignores its cancel stays here. */
  readonly turns = new Map<string, RunningTurn>();

  constructor(private readonly model: Model) {}

  tools(): Tool[] {
    return TOOLS.map((name) => ({
      name,
      description: String(name === 'edit' ? this.model.edition : 0),
      readOnly: name === 'look',
      run: (args, ctx) => this.#run(name, args, ctx),
    }));
  }

  hostOptions(): HostOptions {
    const { model } = this;
    const policy: HostOptions['policy'] = ({ args, invocationId, toolCallId, definition }) => {
      const call = model.callOf(args);
      if (!call || this.isDead) return 'deny';
      const { judged: before, starts } = call;
      const isRestored =
        model.setup.durable && before?.invocationId === invocationId && model.had('restart', before.moment);
      if (before && (!isRestored || starts > 0))
        model.fail('runs-once', `call ${call.plan.call} was started twice`);
      model.own(call, toolCallId ?? invocationId);
      const edition = Number(definition.description);
      const modes = [...(before?.modes ?? []), ...call.life.mode.possible];
      call.judged = { invocationId, edition, moment: model.moment, modes, granted: new Set(before?.granted) };
      model.undecided.add(call);
      model.weighGrants();
      return POLICY[call.plan.tool];
    };
    if (!model.setup.handlers) return { policy };
    return {
      policy,
      onInteraction: async ({ message }, { signal }) =>
        (await this.#show(model.formOf(message), signal)).value,
      onPermission: async ({ args }, { signal }) => {
        const { value, approver } = await this.#show(model.callOf(args)?.permission, signal);
        return value === 'deny'
          ? { decision: 'deny', approver }
          : { decision: 'allow', scope: value, approver };
      },
    };
  }

  readonly runTurn = (turn: Turn): Promise<void> | undefined => {
    const { model } = this;
    const { sessionId, turnId, signal } = turn;
    if (this.isDead) return undefined;
    const life = [...model.lives.values()].find(({ name }) => name === sessionId);
    const facts = life?.turns.get(turnId);
    const before = this.turns.get(sessionId);
    model.note('app', 'app', `turn ${turnId} of ${sessionId} starts`);
    if (!life || facts?.prompt !== turn.prompt)
      return void model.fail('turns', `turn ${turnId} has a prompt that nobody sent`);
    if (++facts.starts > 1) model.fail('turns', `turn ${turnId} ran twice`);
    if (facts.isForestalled) model.fail('turns', `turn ${turnId} started after its cancel was acknowledged`);
    if (before && !before.turn.signal.aborted) model.fail('turns', `turn ${turnId} began while another ran`);
    const flaw = flawOfHistory(model, life, facts, turn.history);
    if (flaw) model.fail('turns', `the history of turn ${turnId} ${flaw}`);
    return new Promise((resolve, reject) => {
      const end: RunningTurn['end'] = (how) => {
        if (this.turns.get(sessionId)?.facts === facts) this.turns.delete(sessionId);
        if (!signal.aborted) facts.ending = how;
        if (how === 'error') reject(new Error('the turn threw'));
        else resolve();
      };
      this.turns.set(sessionId, { facts, turn, end });
      if (!facts.isStubborn) onAbort(signal, () => end('error'));
    });
  };

  #show<Value>(request: Request<Value> | undefined, signal: AbortSignal) {
    return new Promise<Request<Value>['replies'][number]>((resolve, reject) => {
      if (!request || this.isDead) return reject(new Error('nobody is there'));
      request.handler = resolve;
      onAbort(signal, () => {
        request.handler = undefined;
        reject(signal.reason);
      });
    });
  }

  #run(tool: string, args: unknown, ctx: ToolContext): Promise<string> | string {
    const { model } = this;
    const call = model.callOf(args);
    if (this.isDead) return '';
    if (call?.plan.tool !== tool || call.life.name !== ctx.sessionId || !isDeepStrictEqual(call.args, args)) {
      model.fail('data', `${tool} was given arguments that nobody sent it in that session`);
      return '';
    }
    const name = `call ${call.plan.call}`;
    model.note('tool', 'tool', `${name} starts`);
    model.undecided.delete(call);
    if (++call.starts > 1) model.fail('runs-once', `${name} ran twice`);
    if (!hasConsent(call))
      model.fail('consent', `${name} ran, and should ${groundsOf(call.plan.tool, call.judged)}`);
    return this.#obey(call, ctx);
  }

  #obey(call: Call, ctx: ToolContext): Promise<string> {
    const { plan, forms } = call;
    let isAsking = false;
    const ask = async (size: Size) => {
      const form: Call['forms'][number] = { replies: [] };
      const message = textOf(`${plan.call} ${forms.push(form) - 1} ?`, size);
      isAsking = true;
      const got = await ctx.ask({
        message,
        fields: [{ kind: 'string', name: 'word', label: 'Word', required: true }],
      });
      isAsking = false;
      if (this.isDead || !call.act) return;
      form.got = got;
      this.model.note('host', 'tool', `${got.action} (call ${plan.call})`);
      if (plan.script === 'asks') call.act('return', size);
    };
    return new Promise((resolve, reject) => {
      call.act = (act, size) => {
        if (act === 'ask' && isAsking) return false;
        if (act === 'ask') ask(size).catch(() => {});
        else if (act === 'progress') ctx.progress({ current: 1, message: `call ${plan.call}` });
        else if (act === 'refuse') {
          call.act = undefined;
          call.ending = 'refused';
          reject(new NotBegunError('the tool refused'));
        } else {
          call.act = undefined;
          call.ending = act === 'throw' ? 'threw' : { text: textOf(`result ${plan.call}`, size) };
          if (call.ending === 'threw') reject(new Error('the tool threw'));
          else resolve(call.ending.text);
        }
        return true;
      };
      if (plan.script !== 'waits') call.act(plan.script === 'asks' ? 'ask' : 'return', plan.size);
      onAbort(ctx.signal, () => {
        const { act } = call;
        call.act = undefined;
        if (plan.stubborn)
          call.straggle = (what, size) => !call.ending && what !== 'ask' && act?.(what, size) === true;
        else reject(ctx.signal.reason);
      });
    });
  }
}
