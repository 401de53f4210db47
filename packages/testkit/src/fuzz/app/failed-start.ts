import { EventEmitter } from 'node:events';
import type { Host, SuperviseOptions } from 'capbroker/host';
import { settle } from '../../settle.js';
import type { Dice } from '../dice.js';
import { expectRefusal } from './ending.js';
import { untyped } from './misuse.js';
import type { Stage } from './stage.js';

/** How a process may tell of its end, and how the host must put that. */
const EXITS: readonly [exit: unknown, words: string][] = [
  [3, 'it exited with code 3'],
  [[0, null], 'it exited with code 0'],
  [[null, 'SIGKILL'], 'it was ended by SIGKILL'],
  ['out of memory', 'out of memory'],
  [new Error('no such file'), 'no such file'],
  [undefined, 'it exited'],
];

/** A supervised provider fails its first start. That is reported with its reason, and it is stopped and not restarted. */
export async function failToStart(
  stage: Stage,
  host: Host,
  dice: Dice,
  sessionId: string | undefined,
): Promise<void> {
  let stops = 0;
  const stop = () => stops++;
  const port = Object.assign(new EventEmitter(), { postMessage() {} });
  const [exit, how] = dice.pick(EXITS);
  const helper = Object.assign(port, dice.oneIn(2) ? { terminate: stop } : { kill: stop });
  const exited = new Promise((resolve) => port.on('gone', resolve));
  const [start, words, isStopped] = dice.pick<[SuperviseOptions['start'], string, boolean]>([
    [() => ({ port, exited, stop }), how, true],
    [() => ({ port, exited, stop }), how, true],
    [
      () => ({ port, exited: exited.then(() => Promise.reject(new Error('it broke'))), stop }),
      'it failed: it broke',
      true,
    ],
    [async () => helper, 'it exited with code 9', true],
    [() => Promise.reject(new Error('no room')), 'no room', false],
    [() => untyped('null'), 'start must give', false],
    [() => ({ port, exited: untyped('1'), stop }), 'start must give', true],
  ]);

  const joining = host.supervise({ name: 'late', sessionId, start });
  const refusal = expectRefusal(stage, `Provider "late" did not start: ${words}`, joining);
  const isAway = (words: string) =>
    expectRefusal(stage, words, host.call('late/act', {}, { sessionId: 'mine' }));
  await settle();
  if (host.health()[0]?.state === 'starting') await isAway('provider late is still starting');
  port.emit('gone', exit);
  port.emit('exit', 9);
  port.emit('close');
  await refusal;
  await isAway('provider late has failed');
  const health = host.health().map(({ reason, ...rest }) => ({ ...rest, saysWhy: reason?.includes(words) }));
  stage.expect('registrations', 'the health after a failed start', health, [
    { name: 'late', state: 'failed', sessionId, saysWhy: true },
  ]);
  stage.expect('nothing-left', 'how often a failed start was stopped', stops, Number(isStopped));
}
