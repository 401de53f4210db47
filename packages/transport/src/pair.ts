import type { Channel } from '#protocol';
import { nextTurn } from '#protocol';
import { Inbox } from './inbox.js';

function end(own: Inbox, other: Inbox): Channel {
  const close = () =>
    nextTurn(() => {
      own.closed();
      other.closed();
    });
  return {
    encoding: 'cbor',
    networked: false,
    listen: (listener) => own.listen(listener),
    send(message, written) {
      nextTurn(() => {
        other.message(message);
        written?.();
      });
    },
    close,
    destroy: close,
  };
}

/** Two channels joined within one process. Values are still encoded, so neither side shares an object with the other. */
export function channelPair(): [Channel, Channel] {
  const [left, right] = [new Inbox(), new Inbox()];
  return [end(left, right), end(right, left)];
}
