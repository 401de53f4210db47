import type { Service, ServiceContext, Tool, ToolContext } from 'capbroker/provider';
import * as z from 'zod';
import { isRecord } from '#protocol';
import type { AppCall } from './call.js';
import { Run } from './run.js';
import type { World } from './world.js';

export const TOOL_NAMES = ['look', 'act', 'typed'];
export const REFUSED_NAMES = ['broken', 'look'];

const LIST_SCHEMA = { type: 'object', properties: { list: { type: 'array' } }, required: ['list'] };
const TYPED_INPUT = z.object({ label: z.int(), list: z.array(z.int()), extra: z.int().default(5) });
const TYPED_OUTPUT = z.object({ label: z.int(), checked: z.boolean().default(true) });

/** Why a tool may not start now, if it may not. */
function objection(call: AppCall): string | false | undefined {
  const { outcome, verdict, passed, step } = call;
  if (outcome && 'error' in outcome && outcome.error.ran === 'no')
    return 'its caller was told that it did not';
  if (step.flaw && (step.flaw !== 'bad_args' || step.tool !== 'work')) return `it was made with ${step.flaw}`;
  if (verdict?.decision === 'ask' && !passed.has('permission')) return 'nobody gave permission';
  if (step.session === 's1' && !passed.has('journal')) return 'its journal does not have it';
  return step.tool === 'act' && !passed.has('check') && 'its arguments have not passed their check';
}

function start(world: World, args: unknown, context: ServiceContext | ToolContext): AppCall {
  const call = world.callOf(args);
  if (!call) throw new Error('These are the arguments of no call.');
  const problem = objection(call);
  world.note(`${call.slots}`, `${call.slots}`, `the tool starts (call ${call.step.call})`);
  if (problem) call.flag('runs-once', `its tool ran, though ${problem}`);
  call.pass('run');
  call.run = new Run(call, context, world.limits.chunkBytes * 2.5);
  call.expect('data', "its tool's invocationId", context.invocationId, call.invocationId);
  return call;
}

/** A check that can take its time, and can fail. */
function slowSchema(world: World): Tool['input'] {
  const validate = (value: unknown) => {
    const call = world.callOf(value);
    const end = (ok: boolean) => {
      if (!ok) {
        call?.permit('provider_rejected', { quotes: 'the check broke' });
        throw new Error('the check broke');
      }
      if (!isRecord(value) || !Array.isArray(value.list))
        return { issues: [{ message: 'no list', path: ['list'] }] };
      call?.pass('check');
      return { value };
    };
    return call?.has('slow_check') ? call.hold('check', end) : end(call?.step.seed !== 13);
  };
  const json = () => LIST_SCHEMA;
  return { '~standard': { version: 1, vendor: 'fuzz', validate, jsonSchema: { input: json, output: json } } };
}

export function toolsFor(world: World, edition: string, seesCwd: boolean): Tool[] {
  const tool = (name: string, terms: Partial<Tool>, added = {}): Tool => ({
    name,
    description: edition,
    ...terms,
    run(args, context) {
      const call = start(world, args, context);
      const { sessionId, turnId, toolCallId, cwd, meta } = context;
      const told = seesCwd ? call.context : { ...call.context, cwd: undefined };
      call.expect('registrations', 'the tool that ran', [name, edition], [call.step.tool, call.edition]);
      call.expect('data', "its tool's arguments", args, { ...call.args, ...added });
      call.expect('data', "its tool's context", { sessionId, turnId, toolCallId, cwd, meta }, told);
      return call.run?.returned;
    },
  });
  return [
    tool('look', { input: LIST_SCHEMA, readOnly: true }),
    tool('act', { input: slowSchema(world) }),
    tool('typed', { input: TYPED_INPUT, output: TYPED_OUTPUT }, { extra: 5 }),
    tool('broken', { input: { type: 'string' } }),
    tool('look', {}, { isTheSecondOfItsName: true }),
  ];
}

/** One service of its own, one that every provider has, and another version of each that nobody calls. */
export function servicesFor(world: World, provider: string): Service[] {
  return [provider, 'shared'].flatMap((serviceId) =>
    ['0', '1'].map((version) => ({
      serviceId,
      version,
      methods: {
        work(input: unknown, context: ServiceContext) {
          const call = start(world, input, context);
          call.expect(
            'registrations',
            'the service that ran',
            [serviceId, version],
            [call.step.provider ?? 'shared', '1'],
          );
          if (!call.step.flaw) call.expect('data', "its method's input", input, call.args);
          return call.run?.returned;
        },
      },
    })),
  );
}
