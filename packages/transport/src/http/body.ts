import type { IncomingMessage } from 'node:http';
import { finished, type Readable } from 'node:stream';

export type IncomingRequest = Readable & Pick<IncomingMessage, 'headers'>;

/** A request's body, or undefined as soon as it is known to be over `maxBytes`. Rejects if the client leaves first. */
export function readBody(request: IncomingRequest, maxBytes: number): Promise<Buffer | undefined> {
  if (Number(request.headers['content-length']) > maxBytes) return Promise.resolve(undefined);
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let length = 0;
    const take = (chunk: Buffer) => {
      length += chunk.length;
      chunks.push(chunk);
      if (length <= maxBytes) return;
      request.off('data', take);
      chunks.length = 0;
      resolve(undefined);
    };
    request.on('data', take);
    finished(request, (error) => (error ? reject(error) : resolve(Buffer.concat(chunks.splice(0)))));
  });
}
