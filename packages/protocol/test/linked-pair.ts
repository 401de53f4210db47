import { ManualClock } from 'capbroker/testkit';
import { defaultLimits, encodeFrame, Handshake, Link } from '#protocol';

/** Lets every pending promise reaction and flush run. */
export const turn = () => new Promise((resolve) => setImmediate(resolve));

/** Two links whose messages wait in `wire` until the test delivers them. */
export async function linkedPair({
  encoding = 'cbor',
  resumable = true,
  networked = false,
  limits: overrides,
  onFrame,
  onEnd,
} = {}) {
  const clock = new ManualClock();
  const limits = { ...defaultLimits, ...overrides };
  const budget = { bufferedBytes: 0 };
  const ends = [0, 1].map((side) => {
    const end = { got: [], ended: [], wire: [], listener: undefined };
    end.link = new Link({
      encoding,
      limits,
      clock,
      budget,
      resumable,
      onFrame(frame) {
        onFrame?.(frame);
        end.got.push(frame.n);
      },
      onDown() {},
      onEnd(reason) {
        end.ended.push(reason);
        onEnd?.(side);
      },
    });
    return end;
  });
  function connect() {
    const received = ends.map(({ link }) => link.received);
    ends.forEach((end, side) => {
      const wire = [];
      end.wire = wire;
      const channel = {
        encoding,
        networked,
        listen(listener) {
          end.listener = listener;
        },
        send: (bytes, written) => void wire.push({ bytes, written }),
        close() {},
        destroy() {},
      };
      const handshake = new Handshake(channel, clock, limits);
      end.listener.message(encodeFrame(encoding, { kind: 'link.hello' }, 64));
      end.link.attach(handshake, received[1 - side]);
    });
  }
  function deliver(side) {
    const message = ends[side].wire.shift();
    message?.written?.();
    if (message) ends[1 - side].listener.message(message.bytes);
  }
  function cut() {
    for (const end of ends) {
      end.wire.length = 0;
      end.listener.closed();
    }
  }
  async function settle() {
    for (;;) {
      await turn();
      while (clock.pending('flush').length > 0) clock.fire('flush');
      if (ends.every(({ wire }) => wire.length === 0)) return;
      for (const side of [0, 1]) while (ends[side].wire.length > 0) deliver(side);
    }
  }
  connect();
  await turn();
  return { a: ends[0], b: ends[1], ends, clock, budget, connect, deliver, cut, settle };
}
