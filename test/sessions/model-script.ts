import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

export const say = (content) => ({ content });
export const think = (text) => ({ reasoning_content: text });
/** Each call is `[id, tool, arguments as JSON, signature]`. */
export const calls = (...list) => ({
  tool_calls: list.map(([id, name, args = '{}', signature], index) => ({
    index,
    id,
    type: 'function',
    function: { name: `p__${name}`, arguments: args },
    ...(signature && { extra_content: { google: { thought_signature: signature } } }),
  })),
});

export const imagesIn = ({ messages }) =>
  messages.flatMap(({ content }) =>
    Array.isArray(content) ? content.flatMap((part) => part.image_url?.url ?? []) : [],
  );

function flawOf(body, { isBlind, mostTools, badImage }) {
  if (badImage && imagesIn(body).some((url) => url.endsWith(badImage))) return 'cannot decode an image';
  if (body.tools?.length > mostTools) return 'array too long';
  if (isBlind && imagesIn(body).length > 0) return 'this model takes no images';
  let open = [];
  for (const { role, content, tool_calls = [], tool_call_id } of body.messages) {
    if (role !== 'user' && Array.isArray(content)) return 'only a user message may have parts';
    if (role === 'tool' ? open.shift() !== tool_call_id : open.length > 0) return 'a call lacks its result';
    if (role !== 'tool') open = tool_calls.map(({ id }) => id);
  }
}

/**
 * A strict OpenAI-compatible endpoint. Each reply of `script` is a list of deltas, or the status of a failure, and
 * after the last it says "Done."
 */
export async function scriptedServer(t, script, limits = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push(body);
    const message = flawOf(body, limits);
    if (message) return void response.writeHead(400).end(JSON.stringify({ error: { message } }));
    const deltas = script.shift() ?? [say('Done.')];
    if (typeof deltas === 'number')
      return void response
        .writeHead(deltas, { 'retry-after-ms': '1' })
        .end('{"error":{"message":"not now"}}');
    const finish_reason = deltas.finish ?? (deltas.at(-1).tool_calls ? 'tool_calls' : 'stop');
    const choices = [...deltas.map((delta) => ({ delta })), { delta: {}, finish_reason }];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    for (const choice of choices) response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
    response.end('data: [DONE]\n\n');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { baseURL: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
