import { createHost, modelSafeName } from 'capbroker/host';
import { connectProvider, type Tool } from 'capbroker/provider';
import * as z from 'zod';
import { ManualClock } from '../../manual-clock.js';
import type { Dice } from '../dice.js';
import { ending, expectRefusal } from './ending.js';
import { failToStart } from './failed-start.js';
import { untyped } from './misuse.js';
import type { Stage } from './stage.js';

const PROVIDERS = ['p', 'my_app', 'my__app', 'app_', '9lives', 'a.b', 'long'.repeat(12)];
const NAMES = ['t', 'a.b', 'a_b', 'do-it', 'n'.repeat(61), 'n'.repeat(62), 'n'.repeat(100)];

const run = (args: unknown) => ({ args });
const nested = (depth: number): object =>
  depth === 0 ? { type: 'object' } : { type: 'object', properties: { in: nested(depth - 1) } };
const foreign = (vendor: string) => ({
  ...untyped('{}'),
  '~standard': { version: 1, vendor, validate: run },
});

/** A tool, and what its refusal must say, or else arguments that fit it and some whose `in` does not. */
interface Offered {
  readonly terms: Partial<Tool>;
  readonly refusal?: string;
  readonly unfit?: unknown;
}

const STRICT = { type: 'object', properties: { in: { type: 'array', items: { type: 'string' } } } };
const OFFERED: readonly Offered[] = [
  { terms: {} },
  { terms: { idempotent: true, input: z.object({ in: z.string().optional() }) }, unfit: { in: 1 } },
  { terms: { input: z.toJSONSchema(z.object({ in: z.string().optional() })) }, unfit: { in: 1 } },
  { terms: { input: STRICT }, unfit: { in: [1] } },
  { terms: { input: { ...STRICT, $schema: 'http://json-schema.org/draft-07/schema#' } }, unfit: { in: [1] } },
  { terms: untyped('{ "run": 1 }'), refusal: 'no run function' },
  { terms: untyped('{ "input": 1 }'), refusal: 'input: it is not a schema' },
  { terms: untyped('{ "output": 1 }'), refusal: 'output: it is not a schema' },
  { terms: { input: foreign('valibot') }, refusal: 'toStandardJsonSchema' },
  { terms: { input: foreign('zod') }, refusal: 'upgrade to zod' },
  { terms: { input: foreign('other') }, refusal: "its library's" },
  { terms: { input: { ...nested(10) } }, refusal: 'maxDepth' },
  { terms: { description: 'x'.repeat(9_000) }, refusal: 'maxMessageBytes' },
];

/**
 * A host with no listener, policy or session takes another way through each call. This gives one a provider in its own
 * process, with some tools that cannot be published, and an adapter to own.
 */
export async function hostGuest(stage: Stage, dice: Dice): Promise<void> {
  const { scheduleTimeout, now } = new ManualClock();
  const limits = { maxDepth: 20, maxMessageBytes: 8_000, maxToolsPerProvider: 3 };
  const host = createHost({ scheduleTimeout, now, limits });
  const name = dice.pick(PROVIDERS);
  const offered = NAMES.filter(() => dice.oneIn(2))
    .slice(0, 3)
    .map((tool) => ({ tool, ...dice.pick(OFFERED) }));
  const tools = offered.map(({ tool, terms }) => ({ name: tool, run, ...terms }));
  const life: string[] = [];
  const adapter = await host.own(async ({ signal }) => {
    signal.addEventListener('abort', () => life.push('aborted'));
    return { close: async () => void life.push('closed') };
  });
  const provider = await ending(connectProvider({ name, host, scheduleTimeout, now }));
  if (typeof provider === 'string')
    return stage.flag('registrations', `a provider could not start: ${provider}`);
  await ending(provider.setServices([{ serviceId: 's', version: '1', methods: { run } }]));
  await ending(provider.setOffers([{ offerId: 'o', version: '3', tools }]));

  const listed = host.tools();
  const good = offered.filter(({ refusal }) => !refusal);
  const terms = listed.map((one) => [one.name, one.offerId, one.version, one.idempotent === true]);
  stage.expect(
    'registrations',
    'what was published',
    terms,
    good.map(({ tool, terms }) => [tool, 'o', '3', terms.idempotent === true]),
  );
  const safe = new Set(NAMES.map((tool) => modelSafeName({ provider: name, name: tool })));
  const isSafe = [...safe].every((one) => /^[A-Za-z][\w-]{0,63}$/.test(one) && one.split('__').length <= 2);
  if (safe.size !== NAMES.length || !isSafe || safe.has(`${name}__t`) !== /^(p|my_app|long.*)$/.test(name))
    stage.flag('registrations', `these are not the names for a model: ${[...safe]}`);

  const refuses = (words: string, work: Promise<unknown>) => expectRefusal(stage, words, work);
  for (const { tool, refusal, unfit } of offered) {
    const calling = host.call(dice.oneIn(2) ? tool : `${name}/${tool}`);
    if (refusal) await refuses(refusal, calling);
    else
      stage.expect('data', 'a result', await ending(calling), {
        content: [],
        structuredContent: { args: {} },
      });
    if (unfit) await refuses('schema: in', host.call(tool, unfit));
  }
  await refuses(
    good.length > 0 ? `the tools are ${good.map(({ tool }) => `${name}/${tool}`).join(', ')}` : 'no provider',
    host.call('none'),
  );
  await refuses(
    'cannot be sent',
    host.callService({ serviceId: 's', version: '1', method: 'run', input: 1n }),
  );
  const methods = host.toolsOf(name);
  stage.expect(
    'data',
    'what JavaScript reads of toolsOf',
    [methods.then, methods.toJSON, `${methods}`],
    [undefined, undefined, '[object Object]'],
  );
  stage.expect('permissions', 'the audit trail of a host that decides nothing', host.audit(), []);

  const sessionId = dice.oneIn(2) ? 'mine' : undefined;
  const many = ['a', 'b', 'c', 'd', 'e'].slice(dice.below(3));
  await ending(provider.setOffers([{ offerId: 'o', tools: many.map((one) => ({ name: one, run })) }]));
  const refused = provider.refused.map((one) => one.reason.includes('maxToolsPerProvider') && one.name);
  stage.expect(
    'registrations',
    'the tools over the limit',
    [host.tools().length, refused],
    [3, many.slice(3)],
  );
  // The second takes the place of the first.
  await failToStart(stage, host, dice, sessionId);
  await failToStart(stage, host, dice, sessionId);

  const isClosedFirst = dice.oneIn(2);
  if (isClosedFirst) await adapter.close();
  await ending(host[Symbol.asyncDispose]());
  stage.expect(
    'nothing-left',
    "an adapter's life",
    life,
    isClosedFirst ? ['closed', 'aborted'] : ['aborted', 'closed'],
  );
  stage.expect(
    'resume',
    'why a provider stopped',
    await ending(provider.closed.then(({ code }) => code)),
    'closed',
  );
  await refuses('closed', provider.setTools([]));
  await refuses(
    'closed',
    host.own(async () => adapter),
  );
}
