import type { Channel, Hello } from '#protocol';
import type { DifficultHost, Terms } from '../difficult-host.js';
import { tightLimits } from '../raw-link.js';
import { Breach } from '../rules.js';
import { echo } from '../steps.js';
import { readHello, takeRegistration } from './opening.js';

/** Has `drop` get rid of the socket, and waits for the hello on the next. */
export async function nextHello(host: DifficultHost, drop: () => void): Promise<Hello> {
  const { link, subject, waiting } = host;
  let next: Channel | undefined;
  void subject.nextChannel?.().then((channel) => {
    next = channel;
    waiting.wake();
  });
  drop();
  const ms = Math.min(tightLimits.resumeGraceMs, 3 * host.timeoutMs);
  link.attach(await waiting.until({ what: 'a new connection', ms }, () => next));
  return readHello(host, host.timeoutMs);
}

interface Restart extends Partial<Terms> {
  /** The host says goodbye first. Otherwise its socket is just lost. */
  readonly isPolite?: boolean;
}

/** Goes away once the provider has read all that was sent, and comes back as a new host. */
export async function restart(host: DifficultHost, { isPolite, ...terms }: Restart = {}): Promise<void> {
  const { link, hello: first } = host;
  await echo(host, 'before the restart');
  try {
    const hello = await nextHello(host, () =>
      isPolite ? link.close('closed', 'the host is restarting') : link.cut(),
    );
    if (hello.name !== first?.name || hello.instance !== first.instance || hello.token !== first.token)
      throw new Breach('its name, instance or token changed', 'HOLD-1');
    host.renew({ offersFeatures: true, limits: {}, ...terms });
    host.welcome();
    await host.waiting.until({ what: 'register, on a new link', rule: 'REG-1' }, () => host.registration);
  } catch (error) {
    link.down ??= 'no new link was made';
    throw error instanceof Breach ? new Breach(error.message, error.rule ?? 'HOLD-2') : error;
  }
  takeRegistration(host);
  await host.until({ what: 'nothing' }, () => true);
}
