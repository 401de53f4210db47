import type { Encoding } from '#protocol';
import type { DifficultHost } from '../difficult-host.js';
import { NotApplicable } from '../rules.js';
import type { Stdio } from '../stdio.js';
import { type Check, during, echo } from '../steps.js';

function stdioOf({ stdio, subject }: DifficultHost, encoding: Encoding): Stdio {
  if (!stdio) throw new NotApplicable('the provider is not a child of the host');
  if (subject.channel.encoding !== encoding)
    throw new NotApplicable(`the provider does not speak ${encoding}`);
  return stdio;
}

/** What one read gives is not a message, but may be part of one. */
async function trickle(host: DifficultHost, stdio: Stdio): Promise<void> {
  stdio.trickle = true;
  try {
    await during('each message written in pieces', echo(host, 'in 🙂 pieces'));
  } finally {
    stdio.trickle = false;
  }
}

export const framingChecks: Check[] = [
  {
    rule: 'TR-1',
    exercises: ['TR-3'],
    async run(host) {
      const stdio = stdioOf(host, 'json');
      stdio.input.write('\n\n');
      await during('empty lines before the call', echo(host, 'after empty lines'));
      await trickle(host, stdio);
    },
  },
  { rule: 'TR-2', exercises: ['TR-3'], run: async (host) => trickle(host, stdioOf(host, 'cbor')) },
];
