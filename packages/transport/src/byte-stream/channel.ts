import type { Readable, Writable } from 'node:stream';
import { type Channel, type ChannelListener, ConnectionError, type Encoding, free } from '#protocol';
import { Inbox } from '../inbox.js';
import { Deframer, frameMessage } from './framing.js';
import type { Lookout } from './lookout.js';

interface ByteStream {
  readonly input: Readable;
  readonly output: Writable;
  /** Leave it out on the host's side, where the provider's first message decides. */
  readonly encoding?: Encoding;
  readonly maxMessageBytes: number;
  /** Given for a socket, whose peer can go silent, and can come back on another. */
  readonly socket?: { readonly bytesRead: number };
  /** Whether the program may print other things to `output`. */
  readonly sharesOutput?: boolean;
  /** Whether nothing else reads `input`, so that what is read may be freed once it is copied. */
  readonly ownsInput?: boolean;
  /** Is told of each read, and of each small message that is written. */
  readonly lookout?: Lookout;
  /** Takes output that is not a message. Without it, such output ends the link. */
  onNoise?(text: string): void;
  /** Says why the input ended, if there is more to say than that it did. */
  explainEnd?(): Promise<ConnectionError>;
  close(): void;
  destroy(): void;
}

/** Below this, one copy costs less than a second write. */
const SMALL_MESSAGE = 16 * 1024;

/** A channel over a pair of byte streams: a child's stdio, or a local socket. */
export class ByteStreamChannel implements Channel {
  readonly networked: boolean;
  readonly copies = true;
  readonly #stream: ByteStream;
  readonly #deframer: Deframer;
  readonly #inbox = new Inbox();
  readonly #read = (chunk: Buffer) => {
    this.#stream.lookout?.heard();
    this.#deframer.push(chunk);
  };

  constructor(stream: ByteStream) {
    const { input, output, maxMessageBytes, encoding } = stream;
    const inbox = this.#inbox;
    const notAMessage = () =>
      inbox.closed(new ConnectionError('protocol_violation', 'bytes came that are not a message'));
    this.#stream = stream;
    this.networked = stream.socket !== undefined;
    this.#deframer = new Deframer(
      maxMessageBytes,
      {
        message: (bytes) => inbox.message(bytes),
        noise: stream.onNoise ?? notAMessage,
        fault: (error) => inbox.closed(error),
        copied: stream.ownsInput ? free : undefined,
      },
      encoding,
    );
    const ended = async () => {
      if (stream.onNoise) this.#deframer.end();
      inbox.closed(await stream.explainEnd?.());
    };
    input.on('data', this.#read);
    input.once('end', ended).once('close', ended).on('error', ended);
    // What the peer said before it stopped reading may still be on its way, so only the input ends the channel.
    output.on('error', () => stream.close());
  }

  get encoding(): Encoding {
    return this.#deframer.encoding ?? 'json';
  }

  get bytesRead(): number | undefined {
    return this.#stream.socket?.bytesRead;
  }

  listen(listener: ChannelListener): void {
    this.#inbox.listen(listener);
  }

  send(message: Uint8Array, written?: () => void): void {
    const { output, sharesOutput, lookout } = this.#stream;
    if (!output.writable) return;
    const pieces = frameMessage(this.encoding, message, sharesOutput);
    const done = written && (() => setImmediate(written));
    if (message.length < SMALL_MESSAGE) {
      output.write(Buffer.concat(pieces), done);
      lookout?.wrote();
      return;
    }
    output.cork();
    for (const piece of pieces) output.write(piece, piece === message ? done : undefined);
    output.uncork();
  }

  close(): void {
    this.#stream.close();
  }

  destroy(): void {
    this.#stream.destroy();
  }

  /** Ends the channel though its input stays open. What still comes is dropped. */
  abandon(): void {
    this.#stream.input.off('data', this.#read);
    this.#inbox.closed();
  }
}
