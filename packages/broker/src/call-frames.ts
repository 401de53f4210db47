import type { FrameOf } from '#protocol';
import type { InvokeOptions, InvokeServiceOptions } from './options.js';

export function callFrame(
  invocationId: string,
  options: InvokeOptions,
  features: readonly string[],
): FrameOf<'call'> {
  const { registration, binding, args, context = {} } = options;
  const frame: FrameOf<'call'> = {
    kind: 'client.capability.call',
    invocationId,
    registrationId: registration.registrationId,
    offerId: binding.offerId,
    tool: binding.descriptor.name,
    args,
  };
  // Nothing has to happen before admission, and there is no effect to account for, or the caller can bear a maybe.
  if ((binding.descriptor.readOnly || options.admission === 'immediate') && !options.admit)
    frame.admitted = true;
  // What a consumer has taken cannot be stored, and its provider is released before it has finished.
  if (options.kept && !options.onChunk && features.includes('reattach')) frame.durable = true;
  if (context.sessionId !== undefined) frame.sessionId = context.sessionId;
  if (context.turnId !== undefined) frame.turnId = context.turnId;
  if (context.toolCallId !== undefined) frame.toolCallId = context.toolCallId;
  if (context.cwd !== undefined && binding.hostPathAccess === 'cwd') frame.cwd = context.cwd;
  if (context.meta !== undefined) frame.meta = context.meta;
  return frame;
}

export function serviceCallFrame(
  invocationId: string,
  options: InvokeServiceOptions,
): FrameOf<'service_call'> {
  const { registration, serviceId, version, method, input } = options;
  const { registrationId } = registration;
  return {
    kind: 'client.capability.service_call',
    invocationId,
    registrationId,
    serviceId,
    version,
    method,
    input,
  };
}
