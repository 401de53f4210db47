import { once } from 'node:events';
import { createServer } from 'node:http';
import { RpcSession, RpcTarget, type RpcTransport } from 'capnweb';
import { WebSocket, WebSocketServer } from 'ws';
import {
  BLOB_BYTES,
  FORM,
  listenOnLoopback,
  makeBlob,
  type System,
  summary,
  type Values,
} from '../system.js';

const limits = { maxMessageSize: 4 * BLOB_BYTES };

/** Straight onto `ws`, which spares Cap'n Web the event objects of the browser's interface. */
function transportOf(socket: WebSocket): RpcTransport {
  const arrived: string[] = [];
  let taken = 0;
  let waiting: ((message: string) => void) | undefined;
  socket.on('message', (data) => {
    const deliver = waiting;
    waiting = undefined;
    if (deliver) deliver(String(data));
    else arrived.push(String(data));
  });
  return {
    send: async (message) => socket.send(message),
    receive: () =>
      new Promise((resolve) => {
        const next = arrived[taken];
        if (next === undefined) waiting = resolve;
        else resolve(next);
        taken = taken + 1 < arrived.length ? taken + 1 : 0;
        if (taken === 0) arrived.length = 0;
      }),
  };
}

class Tools extends RpcTarget {
  readonly #blob = new Uint8Array(makeBlob());

  echo({ text }: { text: string }) {
    return text;
  }

  async form(ask: (form: object) => Promise<Values>) {
    return summary(await ask(FORM));
  }

  blob() {
    return this.#blob;
  }
}

export const capnweb: System = {
  async connect({ answer, startTools }) {
    const socket = new WebSocket(`ws://${await startTools()}`, { perMessageDeflate: false });
    await once(socket, 'open');
    const tools = new RpcSession<Tools>(transportOf(socket), undefined, { limits }).getRemoteMain();
    return {
      echo: async (text) => tools.echo({ text }),
      form: async () => tools.form(async () => answer()),
      blob: async () => tools.blob(),
      close: () => socket.terminate(),
    };
  },

  serve() {
    const server = createServer();
    new WebSocketServer({ server }).on(
      'connection',
      (socket) => new RpcSession(transportOf(socket), new Tools(), { limits }),
    );
    return listenOnLoopback(server);
  },
};
