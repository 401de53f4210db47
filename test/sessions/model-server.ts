import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** An OpenAI-compatible endpoint whose model calls `tool` when a person speaks, and then repeats what it returned. */
export async function modelServer(t, tool) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = await json(request);
    requests.push({ ...body, authorization: request.headers.authorization });
    // The images of a result follow it, in a message of their own.
    const last = body.messages.findLast(({ content }) => !Array.isArray(content));
    if (last.content === 'fail') return void response.writeHead(401).end('{"error":{"message":"bad key"}}');
    const call = {
      index: 0,
      id: `call${requests.length}`,
      type: 'function',
      function: { name: tool, arguments: '{}' },
    };
    const deltas =
      last.role === 'tool'
        ? [{ content: 'It said ' }, { content: last.content }]
        : [{ reasoning_content: 'Hmm.' }, { content: 'Looking. ' }, { tool_calls: [call] }];
    const choices = [
      ...deltas.map((delta) => ({ delta })),
      { delta: {}, finish_reason: last.role === 'tool' ? 'stop' : 'tool_calls' },
    ];
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      `${choices.map((choice) => `data: ${JSON.stringify({ choices: [choice] })}\n\n`).join('')}data: [DONE]\n\n`,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close().closeAllConnections());
  return { baseURL: `http://127.0.0.1:${server.address().port}/v1`, requests };
}
