import { once } from 'node:events';
import { generate } from 'selfsigned';

/** Starts a server on loopback, for as long as the test lasts. Resolves with its `host:port`. */
export async function serve(t, server) {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket));
  t.after(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${server.address().port}`;
}

export async function certificate() {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'capbroker test' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }],
  });
  return { key, cert };
}
