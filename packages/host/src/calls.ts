import type { InvocationBroker } from 'capbroker/broker';
import { createIdSource, describeLimit, errorFor, type Failure, isRecord, type ToolResult } from '#protocol';
import type { Directory } from './directory.js';
import { type CallSurroundings, HostCall } from './host-call.js';
import type { Instance } from './instance.js';
import { checkCallOptions } from './options.js';
import { Permissions } from './permissions/permissions.js';
import { awaitRuling, consult, POLICY_TIMED_OUT, type Ruling } from './permissions/policy.js';
import { compileRules, explainDenial, type FindRule, type Judgement, judge } from './permissions/rules.js';
import { serviceKey, type ToolRoute } from './registration.js';
import { nextInstance, PROVIDER_GONE, Router } from './routing.js';
import type { Runtime } from './runtime.js';
import type { CallOptions, HostOptions, ServiceCall, SessionSink } from './types.js';

export const HOST_CLOSED: Failure = { code: 'capability_lost', detail: 'the host is closed' };

/** One provider that has stopped reading may hold this share of `maxBufferedBytes`, and no more. */
const SHARE_OF_BUFFER = 1 / 4;

/** The way of a call from the app to the broker: find the tool, choose an instance, judge the call. */
export class Calls implements CallSurroundings {
  readonly runtime: Runtime;
  readonly defaults: HostOptions;
  readonly sinks = new Map<string, SessionSink>();
  readonly permissions: Permissions;
  readonly #findRule: FindRule | undefined;
  readonly #broker: InvocationBroker;
  readonly #router: Router;
  readonly #nextId = createIdSource();
  readonly #cutOff = new AbortController();
  #active = 0;
  #onIdle: (() => void) | undefined;

  constructor(runtime: Runtime, defaults: HostOptions, broker: InvocationBroker) {
    this.runtime = runtime;
    this.defaults = defaults;
    this.permissions = new Permissions(runtime);
    this.#findRule = defaults.rules === undefined ? undefined : compileRules(defaults.rules);
    this.#broker = broker;
    this.#router = new Router(runtime.limits.maxAffinities);
  }

  get active(): number {
    return this.#active;
  }

  call(directory: Directory, name: string, args: unknown, options: CallOptions): Promise<ToolResult> {
    const route = this.#route(directory, name, options);
    if ('code' in route) return Promise.reject(errorFor(String(name), route));
    const sink = options.sessionId === undefined ? undefined : this.sinks.get(options.sessionId);
    const judged = Boolean(this.defaults.policy ?? this.#findRule ?? sink) || this.permissions.hasLedger;
    const call = new HostCall(this.#nextId(), route, args, options, this, judged);
    // Pinned, because listeners and the policy may replace the tool before the broker holds it.
    const unpin = route.registration.pin();
    this.#active++;
    if (this.runtime.events.has('call_started'))
      this.runtime.events.emit('call_started', { call: call.call });
    const outcome = judged ? this.#judge(call, sink) : this.#broker.invoke(call);
    unpin();
    return outcome;
  }

  async callService(directory: Directory, call: ServiceCall): Promise<unknown> {
    if (!isRecord(call))
      throw errorFor('callService', {
        code: 'invalid_arguments',
        detail: 'it takes { serviceId, version, method, input }',
      });
    const { serviceId, version, method, input, signal, onProgress } = call;
    const { timeoutMs = this.defaults.timeoutMs, deadlineMs = this.defaults.deadlineMs } = call;
    const errorOf = (failure: Failure) => errorFor(`${serviceId}.${method}`, failure);
    const misuse = typeof method === 'string' ? checkCallOptions(call) : 'method must be a string';
    if (misuse) throw errorOf({ code: 'invalid_arguments', detail: misuse });
    if (this.#onIdle) throw errorOf(HOST_CLOSED);

    const [instances, ...rivals] = directory.findService(serviceKey(call), call.sessionId);
    if (!instances)
      throw errorOf({ code: 'unknown_tool', detail: `no provider has version ${version} of this service` });
    if (rivals.length > 0) {
      const names = [instances, ...rivals].map(({ routes }) => routes[0]?.connection.name).join(', ');
      throw errorOf({
        code: 'capability_ambiguous',
        detail: `more than one provider has this service: ${names}`,
      });
    }
    const chosen = nextInstance(instances);
    const failure = chosen && this.#checkRoom(chosen.connection);
    if (!chosen || failure) throw errorOf(failure ?? PROVIDER_GONE);

    this.#active++;
    const request = { serviceId, version, method, input, signal, onProgress, timeoutMs, deadlineMs };
    const result = await this.#broker.invokeService({
      ...request,
      resetTimeoutOnProgress: this.defaults.resetTimeoutOnProgress,
      registration: chosen.ref,
      onEnd: () => this.onCallEnded(),
    });
    return result.structuredContent;
  }

  onCallEnded(): void {
    if (--this.#active === 0) this.#onIdle?.();
  }

  /** Refuses new calls from now on, and resolves when the running ones have ended. Call it once. */
  drain(): Promise<void> {
    return new Promise((resolve) => {
      this.#onIdle = resolve;
      if (this.#active === 0) resolve();
    });
  }

  /** Cancels every call, those that still wait on a policy included. Resolves once all have settled. */
  cancelAll(why: string): Promise<void> {
    this.#cutOff.abort(new Error(why));
    return this.#broker.close(why);
  }

  #route(directory: Directory, name: string, options: CallOptions): ToolRoute | Failure {
    const misuse = typeof name === 'string' ? checkCallOptions(options) : "a tool's name must be a string";
    if (misuse) return { code: 'invalid_arguments', detail: misuse };
    if (this.#onIdle) return HOST_CLOSED;
    const found = directory.findTool(name, options.sessionId);
    const [instances] = found;
    if (!instances || found.length > 1) return directory.explainMiss(name, options.sessionId);
    const route = this.#router.choose(instances, options);
    return 'code' in route ? route : (this.#checkRoom(route.connection) ?? route);
  }

  #checkRoom({ link }: Instance): Failure | undefined {
    const { limits } = this.runtime;
    if (link.bufferedBytes < limits.maxBufferedBytes * SHARE_OF_BUFFER) return undefined;
    const detail = `its provider has yet to read a quarter of ${describeLimit(limits, 'maxBufferedBytes')}; wait for it to catch up`;
    return { code: 'provider_overloaded', detail };
  }

  #judge(call: HostCall, sink: SessionSink | undefined): Promise<ToolResult> {
    const { policy } = this.defaults;
    const rule = this.#findRule?.(call.binding.info);
    const ruling = policy && rule?.decision !== 'deny' ? consult(policy, call) : undefined;
    if (!(ruling instanceof Promise)) return this.#obey(call, sink, rule, ruling);
    return new Promise((resolve) =>
      awaitRuling(call, ruling, this.runtime.clock, this.#cutOff.signal, (later) =>
        resolve(this.#obey(call, sink, rule, later)),
      ),
    );
  }

  #obey(
    call: HostCall,
    sink: SessionSink | undefined,
    rule: Judgement | undefined,
    ruling: Ruling | undefined,
  ): Promise<ToolResult> {
    if (typeof ruling === 'object') {
      const by = ruling === POLICY_TIMED_OUT ? 'timeout' : 'policy';
      if (ruling.code === 'denied')
        this.permissions.record(call.call, { decision: 'deny', by, reason: ruling.detail });
      return refuse(call, ruling);
    }
    const judgement = judge(rule, ruling, sink?.permissionMode ?? 'default', call.binding.info);
    const { decision } = judgement;
    if (decision !== 'ask') this.permissions.record(call.call, { ...judgement, decision });
    if (decision === 'deny') return refuse(call, { code: 'denied', detail: explainDenial(judgement) });
    call.guardAdmission(decision === 'ask', sink?.journal);
    return this.#broker.invoke(call);
  }
}

function refuse(call: HostCall, failure: Failure): Promise<ToolResult> {
  const error = errorFor(call.binding.info.name, failure);
  call.onEnd({ error });
  return Promise.reject(error);
}
