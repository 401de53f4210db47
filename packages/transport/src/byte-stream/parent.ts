import type { Channel, Encoding } from '#protocol';
import { DEFAULT_STOP_MS, isStopMs, STOP_MS_VARIABLE, TERMINATE_MS } from '../child/stop-times.js';
import { ByteStreamChannel } from './channel.js';
import { postLookout } from './lookout.js';

/** Lets the host's signals come first, though its timers run late. */
const SLACK_MS = 500;

let taken = false;

/** How long the host that started this process gives it to clean up. */
function parentStopMs(): number {
  const told = Number.parseFloat(process.env[STOP_MS_VARIABLE] ?? '');
  return isStopMs(told) ? told : DEFAULT_STOP_MS;
}

/** Exits when the host would have killed this process, in case the host is dead or its signals cannot reach here. */
function exitInTime(): void {
  const afterSigterm = process.platform === 'win32' ? 0 : TERMINATE_MS;
  setTimeout(() => process.exit(), parentStopMs() + afterSigterm + SLACK_MS).unref();
}

/** The channel to the host that started this process: its standard input and output. */
export async function parentChannel(
  encoding: Encoding = 'cbor',
): Promise<Channel & { readonly stopMs: number }> {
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
  // Output stays open, since the program may still print to it. Input is read on, to see it end, but no longer
  // keeps the process alive. A file has no `unref`, and ends by itself.
  const close = () => {
    input.unref?.();
    queueMicrotask(() => channel.abandon());
  };
  const channel = new ByteStreamChannel({
    input,
    output,
    sharesOutput: true,
    lookout: postLookout(),
    encoding,
    maxMessageBytes: Infinity,
    close,
    destroy: close,
  });
  // Input that ends without a word was not a host's, and the program may have other work to turn to.
  input.once('data', () => input.once('end', exitInTime).once('error', exitInTime));
  return Object.assign(channel, { stopMs: parentStopMs() });
}
