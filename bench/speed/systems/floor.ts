import { once } from 'node:events';
import { createServer } from 'node:http';
import { Encoder } from 'cbor-x';
import { WebSocket, WebSocketServer } from 'ws';
import { BLOB_BYTES, FORM, listenOnLoopback, makeBlob, type System, summary } from '../system.js';

type Frame = [kind: 'echo' | 'form' | 'blob' | 'ask' | 'answer' | 'result', id: number, body?: unknown];

const cbor = new Encoder({ useRecords: false });

function join(
  socket: WebSocket,
  batched: boolean,
  onFrame: (frame: Frame) => void,
  onBlob?: (blob: Buffer) => void,
) {
  let waiting: Frame[] = [];
  const flush = () => {
    socket.send(cbor.encode(waiting));
    waiting = [];
  };
  socket.on('message', (data: Buffer) => {
    if (data.length === BLOB_BYTES) onBlob?.(data);
    else for (const frame of cbor.decode(data)) onFrame(frame);
  });
  return (frame: Frame) => {
    if (waiting.push(frame) > 1) return;
    if (batched) process.nextTick(flush);
    else flush();
  };
}

/** Bare ws and cbor-x: no checks, no timers, no admission and no replay. A large result is one raw, unmasked message. */
export function floor(batched: boolean): System {
  return {
    async connect({ answer, startTools }) {
      const socket = new WebSocket(`ws://${await startTools()}`, { perMessageDeflate: false });
      await once(socket, 'open');
      const calls = new Map<number, (result: unknown) => void>();
      let count = 0;
      let blobCall = 0;
      const settle = (id: number, result: unknown) => {
        calls.get(id)?.(result);
        calls.delete(id);
      };
      const onFrame = ([kind, id, body]: Frame) => {
        if (kind === 'result') settle(id, body);
        else void Promise.resolve(answer()).then((values) => send(['answer', id, values]));
      };
      const send = join(socket, batched, onFrame, (blob) => settle(blobCall, blob));
      const call = (kind: Frame[0], body?: unknown) =>
        new Promise((resolve) => {
          calls.set(++count, resolve);
          if (kind === 'blob') blobCall = count;
          send([kind, count, body]);
        });
      return {
        echo: (text) => call('echo', text),
        form: () => call('form'),
        blob: () => call('blob'),
        close: () => socket.terminate(),
      };
    },

    serve() {
      const server = createServer();
      const blob = makeBlob();
      new WebSocketServer({ server }).on('connection', (socket) => {
        const send = join(socket, batched, ([kind, id, body]) => {
          if (kind === 'blob') socket.send(blob);
          else if (kind === 'form') send(['ask', id, FORM]);
          else
            send(['result', id, kind === 'answer' && typeof body === 'object' ? summary({ ...body }) : body]);
        });
      });
      return listenOnLoopback(server);
    },
  };
}
