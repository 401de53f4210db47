import { createHost } from 'capbroker/host';
import { connectProvider, toolResult } from 'capbroker/provider';
import { messageOf } from '#protocol';
import { settle } from '../../settle.js';
import { SimulatedLink } from '../../simulated-link.js';
import type { Stage } from './stage.js';

/** A value as an app with no types might pass it. */
export const untyped = (json: string) => JSON.parse(json);

const start = () => Promise.reject(new Error('it was started'));
const dial = () => Promise.reject(new Error('it dialled'));
const channel = () => new SimulatedLink({ hold: true }).providerEnd;

/** Wrong uses, each with the words that its refusal must have. None may change anything. */
function misusesOf({ host }: Stage): [words: string, attempt: () => unknown][] {
  const hostWith = (json: string) => () => createHost(untyped(json));
  const providerWith = (json: string) => () => connectProvider({ name: 'p', dial, ...untyped(json) });
  const supervised = (json: string) => () => host.supervise({ name: 'other', start, ...untyped(json) });
  return [
    ...['policy', 'onInteraction', 'onPermission', 'scheduleTimeout', 'now'].map(
      (name): [string, () => unknown] => [`${name} must be a function`, hostWith(`{ "${name}": 1 }`)],
    ),
    ...['timeoutMs', 'interactionTimeoutMs', 'permissionTimeoutMs', 'deadlineMs'].map(
      (name): [string, () => unknown] => [`${name} must be a number`, hostWith(`{ "${name}": -1 }`)],
    ),
    ['rules', hostWith('{ "rules": [{ "tol": "act", "decision": "deny" }] }')],
    ['rules', hostWith('{ "rules": [{ "tool": "", "decision": "deny" }] }')],
    ['drainMs', () => host.close({ drainMs: -1 })],
    ['call_progress, call_ended', () => host.on(untyped('"ended"'), () => {})],
    ['must be a function', () => host.on('call_ended', untyped('1'))],
    ['already has a sink', () => host.attachSink('s1', {})],
    ['ledger', () => host.attachLedger({ ...untyped('{}'), grants: async () => [] })],
    ['must be a string', () => host.call(untyped('1'))],
    ['must be a string', () => host.waitForTool(untyped('1'))],
    ['callService: it takes', () => host.callService(untyped('null'))],
    ['method must be a string', () => host.callService(untyped('{ "serviceId": "pool", "version": "1" }'))],
    ['host.toolsOf', () => host.toolsOf('no/name')],
    ['MessagePort', () => host.accept(untyped('null'))],
    ['MessagePort', () => host.accept(untyped('"a port"'))],
    ['host.supervise needs a name', supervised('{ "name": "" }')],
    ['host.supervise needs start', supervised('{ "start": 1 }')],
    ['stopMs', supervised('{ "stopMs": -1 }')],
    ['host.spawn needs a name', () => host.spawn({ name: '', command: '' })],
    ['args must be', () => host.spawn({ name: 'other', command: '', args: untyped('"-v"') })],
    ['needs a name', providerWith('{ "name": "" }')],
    ['needs a name', () => connectProvider(untyped('null'))],
    ['not channel and dial', () => connectProvider({ name: 'p', channel: channel(), dial })],
    ['createHost', () => connectProvider({ name: 'p', host: untyped('{}') })],
    ['MessagePort', () => connectProvider({ name: 'p', port: untyped('{}') })],
    ['cannot be published', providerWith('{ "offers": [{ "offerId": "", "tools": [] }] }')],
    ['it dialled', providerWith('{}')],
    ['toolResult', () => toolResult(untyped('{ "content": [{ "type": "text" }] }'))],
  ];
}

/** Makes several of the mistakes, from one that the seed picks. Each must be refused at once, and be named. */
export async function misuse(stage: Stage, seed: number): Promise<void> {
  const all = misusesOf(stage);
  for (const [words, attempt] of [...all, ...all].slice(seed % all.length).slice(0, 8)) {
    let refusal = 'no refusal';
    (async () => attempt())().catch((error) => {
      refusal = messageOf(error);
    });
    await settle();
    if (!refusal.includes(words))
      stage.flag('true-account', `a wrong use met with "${refusal}", which should say "${words}"`);
  }
}
