import type { CallOptions } from 'capbroker/host';
import type { ToolResult } from '#protocol';
import type { AppCall } from './call.js';
import { sinkAt } from './desk.js';
import { untyped } from './misuse.js';
import type { Pinned } from './routes.js';
import type { World } from './world.js';

/** What an ill-typed app might pass. The first few are options of a service's call too. */
const BAD_OPTIONS = [
  '{ "timeoutMs": -1 }',
  '{ "deadlineMs": "soon" }',
  '{ "signal": {} }',
  '{ "signal": null }',
  '{ "onProgress": 1 }',
  '{ "sessionId": 1 }',
  '{ "turnId": 1 }',
  '{ "toolCallId": 1 }',
  '{ "cwd": 1 }',
  '{ "meta": [] }',
  '{ "meta": { "toJSON": 1 } }',
  '{ "onChunk": 1 }',
  '{ "onInteraction": 1 }',
  '{ "onPermission": 1 }',
  '{ "interactionTimeoutMs": -1 }',
  '{ "permissionTimeoutMs": -1 }',
];

function consume(world: World, call: AppCall, chunk: Uint8Array): unknown {
  if (call.waitsFor('consumer') || call.outcome)
    call.flag('data', 'its consumer was given a chunk out of turn');
  call.chunks.push(chunk);
  world.spring('onChunk', call);
  if ((call.step.seed + call.chunks.length) % 3 > 0) return undefined;
  return call.hold('consumer', (ok) => {
    if (ok) return;
    const cause = new Error('the consumer broke');
    call.doom('outcome_unknown/delivery_failed', { quotes: cause.message, cause });
    throw cause;
  });
}

function optionsOf(world: World, call: AppCall, pinned: Pinned | undefined): CallOptions {
  const { flaw, seed } = call.step;
  // A snapshot has its own session, whatever the caller says.
  const bad = BAD_OPTIONS.filter((option) => !pinned || !option.includes('sessionId'));
  return {
    ...call.context,
    ...(call.has('own_timeouts') && call.timeouts),
    ...(call.has('own_handlers') && sinkAt(world, 'call')),
    ...(call.has('consumer') && { onChunk: (chunk: Uint8Array) => consume(world, call, chunk) }),
    signal: call.abort.signal,
    onProgress(progress) {
      if (call.outcome) call.flag('data', 'progress came after its end');
      call.reports.push(progress);
      return world.spring('onProgress', call, true);
    },
    ...(flaw === 'bad_option' && untyped(bad[seed % bad.length] ?? '')),
  };
}

export function abort(call: AppCall): void {
  const cause = new Error('not wanted');
  call.interrupt('cancelled', { cause: call.abort.signal.reason ?? cause });
  call.abort.abort(cause);
}

/** Makes a call as an app does, and then reuses the objects that it passed. */
export function place(world: World, call: AppCall, pinned: Pinned | undefined): void {
  const { host, limits } = world;
  const { provider, tool, flaw } = call.step;
  const args = call.args;
  const flaws = {
    bad_args: { list: 'none' },
    unsendable: { list: [1n] },
    too_large: { text: 'x'.repeat(limits.maxArgumentBytes) },
  };
  if (flaw === 'aborted') abort(call);
  else if (flaw && flaw !== 'bad_option') Object.assign(args, flaws[flaw]);
  if (flaw === 'bad_args' && tool !== 'work') call.permit('invalid_arguments', { quotes: 'list' });
  if (flaw === 'unsendable') call.doom('invalid_arguments', { quotes: 'cannot be sent' });
  if (flaw === 'too_large') call.permit('limit_exceeded', { quotes: 'maxArgumentBytes' });

  const options = optionsOf(world, call, pinned);
  const send = async (): Promise<ToolResult> => {
    if (tool === 'work') {
      const service = { serviceId: provider ?? 'shared', version: '1', method: 'work', input: args };
      return { content: [], structuredContent: await host.callService({ ...service, ...options }) };
    }
    const method = provider && !pinned && call.has('by_method') && host.toolsOf(provider)[tool];
    return method
      ? method(args, options)
      : (pinned?.snapshot ?? host).call(provider ? `${provider}/${tool}` : tool, args, options);
  };
  send().then(
    (result) => call.settle({ result }),
    (error) => call.settle({ error }),
  );
  if (Array.isArray(args.list) && !Object.isFrozen(args.list)) args.list.push(3);
  else if (!flaw) call.flag('data', "the caller's own arguments were frozen");
  if (options.meta && !flaw) options.meta.call = 'edited';
}
