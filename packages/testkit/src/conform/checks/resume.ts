import { type DifficultHost, OLD_HOST } from '../difficult-host.js';
import { Breach, NotApplicable } from '../rules.js';
import {
  accepted,
  answer,
  type Check,
  echo,
  expectEqual,
  expectReturn,
  expectStopped,
  formOf,
  readCounter,
  saying,
  start,
  startWait,
  tempt,
} from '../steps.js';
import { takeRegistration } from './opening.js';
import { nextHello } from './relink.js';

function needResume({ subject, link }: DifficultHost): void {
  if (!subject.nextChannel) throw new NotApplicable('this transport has no resume');
  if (!link.resumable) throw new NotApplicable('the provider does not offer resume');
}

/** Cuts the socket, sends what `meanwhile` does into the void, and waits for a hello that asks to resume. */
async function cut(host: DifficultHost, meanwhile?: () => void) {
  const { link } = host;
  const written = link.sent.length;
  try {
    const { resume, name, token } = await nextHello(host, () => {
      link.cut();
      meanwhile?.();
    });
    if (resume?.linkId !== host.linkId) throw new Breach('the new hello does not ask to resume this link');
    if (name !== host.hello?.name || token !== host.hello.token)
      throw new Breach('its name or token changed');
    if (resume.received < link.acknowledged || resume.received > written) {
      throw new Breach(
        `it claims ${resume.received} frames of ${written}, having acknowledged ${link.acknowledged}`,
      );
    }
    return resume;
  } catch (error) {
    link.down = 'the link was not resumed';
    throw error instanceof Breach ? new Breach(error.message, error.rule ?? 'RES-2') : error;
  }
}

/** Returns the hello's `attempt`. */
async function cutAndResume(host: DifficultHost, meanwhile?: () => void): Promise<number> {
  const { received, attempt } = await cut(host, meanwhile);
  host.welcome({ received: host.link.received });
  host.link.replayFrom(received);
  return attempt;
}

export const resumeChecks: Check[] = [
  {
    rule: 'RES-1',
    async run(host) {
      needResume(host);
      const { link } = host;
      await echo(host, 'count me');
      const what = `link.ack for all ${link.sent.length} frames, those of unknown kinds included`;
      await host.until({ what }, () => link.acknowledged === link.sent.length);
    },
  },
  {
    rule: 'RES-2',
    async run(host) {
      needResume(host);
      const first = await cutAndResume(host);
      await echo(host, 'after one drop');
      const second = await cutAndResume(host);
      await echo(host, 'after two drops');
      if (second <= first) throw new Breach(`attempt ${second} came after attempt ${first}`);
    },
  },
  {
    rule: 'RES-3',
    async run(host) {
      needResume(host);
      const key = host.newId();
      const asking = host.offerOf.has('ask') ? await start(host, 'ask', { forms: 1 }) : undefined;
      const reply = asking && answer(asking, await formOf(host, asking, 1), saying('across'));
      const unheard = await accepted(host, host.call('count', { key, add: 1 }));
      const untold = await accepted(host, host.call('count', { key, add: 10 }));
      host.link.deaf = true;
      host.send(unheard.frame('admitted'));
      await host.until({ what: 'a result to lose' }, () => host.link.lost > 0);
      await cutAndResume(host, () => {
        host.send(untold.frame('admitted'));
        if (reply) host.send(reply);
      });
      await expectReturn(host, unheard, { count: 1 });
      await expectReturn(host, untold, { count: 11 });
      if (asking) await expectReturn(host, asking, { answers: [saying('across')] });
      expectEqual('the counter after the replay', await readCounter(host, key), 11);
    },
  },
  {
    rule: 'RES-4',
    async run(host) {
      needResume(host);
      const { link } = host;
      const key = host.newId();
      const waiting = host.offerOf.has('wait') ? await startWait(host, key) : undefined;
      const unheard = await accepted(host, host.call('echo', { value: 'never to be replayed' }));
      const lost = link.lost;
      link.deaf = true;
      host.send(unheard.frame('admitted'));
      await host.until({ what: 'a result to lose' }, () => link.lost > lost);
      await cut(host);
      host.renew(OLD_HOST);
      host.welcome();
      try {
        await host.until({ what: 'register, on a link that was not resumed' }, () => host.registration);
      } catch (error) {
        link.down ??= 'the new link has no tools';
        throw error;
      }
      takeRegistration(host);
      if (waiting) await expectStopped(host, waiting, key, 'its link was replaced');
      await tempt(host);
    },
  },
];
