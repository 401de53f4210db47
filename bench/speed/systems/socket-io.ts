import { createServer } from 'node:http';
import { Server } from 'socket.io';
import { io } from 'socket.io-client';
import { BLOB_BYTES, FORM, listenOnLoopback, makeBlob, type System, summary } from '../system.js';

/** WebSocket only, with acknowledgements as replies. The tools are the server, so their bulk goes unmasked. */
export const socketIo: System = {
  async connect({ answer, startTools }) {
    const socket = io(`ws://${await startTools()}`, { transports: ['websocket'] });
    socket.on('ask', async (_form, reply) => reply(await answer()));
    return {
      echo: (text) => socket.emitWithAck('echo', { text }),
      form: () => socket.emitWithAck('form'),
      blob: () => socket.emitWithAck('blob'),
      close: () => socket.close(),
    };
  },

  serve() {
    const server = createServer();
    const blob = makeBlob();
    new Server(server, { transports: ['websocket'], maxHttpBufferSize: 2 * BLOB_BYTES }).on(
      'connection',
      (socket) => {
        socket.on('echo', ({ text }, reply) => reply(text));
        socket.on('form', async (reply) => reply(summary(await socket.emitWithAck('ask', FORM))));
        socket.on('blob', (reply) => reply(blob));
      },
    );
    return listenOnLoopback(server);
  },
};
