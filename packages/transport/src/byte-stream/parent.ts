import type { Channel, Encoding } from '#protocol';
import { ByteStreamChannel } from './channel.js';

let taken = false;

/** The channel to the host that started this process: its standard input and output. */
export async function parentChannel(encoding: Encoding = 'cbor'): Promise<Channel> {
  const { isMainThread } = await import('node:worker_threads');
  if (!isMainThread || process.stdin.isTTY) {
    throw new TypeError(
      'No host is given. Pass the url and token from host.listen(), a port or a host, or start this program with host.spawn().',
    );
  }
  if (taken)
    throw new TypeError('Standard input and output carry one provider, once. Put all the tools in that one.');
  taken = true;
  const { stdin: input, stdout: output } = process;
  // Standard output stays open, since the program may still print to it.
  const close = () => input.destroy();
  return new ByteStreamChannel({
    input,
    output,
    sharesOutput: true,
    encoding,
    maxMessageBytes: Infinity,
    close,
    destroy: close,
  });
}
