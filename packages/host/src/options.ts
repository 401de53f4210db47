import { checkDuration, checkTimeouts } from '#broker';
import { callerSchema, check, describeIssues, isRecord } from '#protocol';
import type { CallOptions, HostOptions, HostTimeouts, Sink } from './types.js';

/** What a running host can be given anew. */
export type Terms = HostTimeouts & Pick<HostOptions, 'rules' | 'policy' | 'secrets'>;

function checkHostTimeouts(timeouts: HostTimeouts): string | undefined {
  return checkTimeouts(timeouts) ?? checkDuration('permissionTimeoutMs', timeouts.permissionTimeoutMs);
}

const checkText = (name: string, value: unknown) =>
  value === undefined || typeof value === 'string' ? undefined : `${name} must be a string`;

const checkFunction = (name: string, value: unknown) =>
  value === undefined || typeof value === 'function' ? undefined : `${name} must be a function`;

const checkAdmission = (value: unknown) =>
  value === undefined || value === 'two-step' || value === 'immediate'
    ? undefined
    : "admission must be 'two-step' or 'immediate'";

function checkCaller(caller: unknown): string | undefined {
  const issues = caller === undefined ? undefined : check(callerSchema, caller).error?.issues;
  return issues && `caller must be { id, roles }: ${describeIssues(issues)}`;
}

const checkSink = ({ onInteraction, onPermission }: Sink) =>
  checkFunction('onInteraction', onInteraction) ?? checkFunction('onPermission', onPermission);

/** Checks what every call falls back on. Each is read by name, since a spread would drop a class's methods. */
export function readDefaults(options: HostOptions): HostOptions {
  const badValue = checkHostTimeouts(options) ?? checkAdmission(options.admission);
  if (badValue) throw new RangeError(`${badValue}.`);
  const badFunction =
    checkSink(options) ??
    checkFunction('policy', options.policy) ??
    checkFunction('scheduleTimeout', options.scheduleTimeout) ??
    checkFunction('now', options.now);
  if (badFunction) throw new TypeError(`${badFunction}.`);
  return {
    policy: options.policy?.bind(options),
    rules: options.rules,
    secrets: options.secrets,
    admission: options.admission,
    onInteraction: options.onInteraction?.bind(options),
    onPermission: options.onPermission?.bind(options),
    timeoutMs: options.timeoutMs,
    resetTimeoutOnProgress: options.resetTimeoutOnProgress,
    interactionTimeoutMs: options.interactionTimeoutMs,
    permissionTimeoutMs: options.permissionTimeoutMs,
    deadlineMs: options.deadlineMs,
  };
}

/** Left alone, these mistakes would surface after the tool had run, or make a provider leave a host it took for broken. */
export function checkCallOptions(options: CallOptions): string | undefined {
  const { sessionId, turnId, toolCallId, cwd, meta, signal } = options;
  const isPlain =
    meta === undefined ||
    (isRecord(meta) && !ArrayBuffer.isView(meta) && !(meta instanceof ArrayBuffer) && !('toJSON' in meta));
  if (!isPlain) return 'meta must be a plain object';
  if (signal !== undefined && typeof signal?.addEventListener !== 'function')
    return 'signal must be an AbortSignal';
  return (
    checkText('sessionId', sessionId) ??
    checkText('turnId', turnId) ??
    checkText('toolCallId', toolCallId) ??
    checkText('cwd', cwd) ??
    checkCaller(options.caller) ??
    checkAdmission(options.admission) ??
    checkSink(options) ??
    checkFunction('onProgress', options.onProgress) ??
    checkFunction('onChunk', options.onChunk) ??
    checkHostTimeouts(options)
  );
}
