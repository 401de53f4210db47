import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const LONGEST_TEXT = { section: 3_000, button: 75, undefined: 75 };

/** Block Kit's documented limits, for the parts that are used. Every text must be plain. */
function checkLimits(node) {
  if (typeof node !== 'object') return;
  const within = (value, most) =>
    assert.ok(
      value === undefined || (value.length > 0 && value.length <= most),
      `${JSON.stringify(node).slice(0, 200)} breaks a limit of ${most}`,
    );
  assert.notEqual(node.type, 'mrkdwn');
  if (node.type === 'plain_text') within(node.text, 3_000);
  within(node.text?.text, LONGEST_TEXT[node.type]);
  within(node.blocks, node.type === 'modal' ? 100 : 50);
  within(node.value, node.type === 'button' ? 2_000 : 150);
  for (const [value, most] of [
    [node.title?.text, 24],
    [node.label?.text, 2_000],
    [node.hint?.text, 2_000],
    [node.block_id, 255],
    [node.options, 100],
    [node.option_groups, 100],
    [node.initial_options, 100],
    [node.initial_value, 3_000],
    [node.url, 3_000],
  ])
    within(value, most);
  Object.values(node).forEach(checkLimits);
}

/** The limits on a whole request. */
function checkCall(call) {
  checkLimits(call);
  const blocks = call.blocks ?? call.view?.blocks ?? [];
  const ids = [...blocks, ...blocks.flatMap((block) => block.elements ?? [])].flatMap(
    (part) => part.block_id ?? part.action_id ?? [],
  );
  assert.equal(new Set(ids).size, ids.length);
  assert.ok(Buffer.byteLength(JSON.stringify(call.view ?? '')) <= 250_000, 'view_too_large');
}

/**
 * A local stand-in for Slack's Web API. `calls` are those that it carried out, and `messages` what its threads now
 * hold. `fault(call)` may give the name of an error, a status, or 'lose_reply', which cuts off a call that was carried out.
 */
export async function slackApi(t) {
  const [calls, messages, watchers, taken] = [[], [], new Set(), new Set()];
  const methods = {
    'auth.test': () => ({ user_id: 'UBOT', bot_id: 'B1' }),
    'chat.postMessage': (call) => messages.push({ ...call, bot_id: 'B1' }) && { ts: call.ts },
    'chat.update': ({ ts, blocks }) =>
      Object.assign(
        messages.find((one) => one.ts === ts),
        { blocks },
      ),
    'conversations.replies'({ channel, ts, cursor = 0 }) {
      const all = messages.filter((one) => one.channel === channel && one.thread_ts === ts);
      const end = Number(cursor) + 2;
      return {
        messages: all.slice(cursor, end),
        response_metadata: { next_cursor: end < all.length ? `${end}` : '' },
      };
    },
    'views.open': ({ ts }) => ({ view: { id: `V${ts}` } }),
  };
  const server = createServer(async (request, response) => {
    const given = [...new URLSearchParams(await text(request))].map(([name, value]) => [
      name,
      ['blocks', 'view'].includes(name) ? JSON.parse(value) : value,
    ]);
    const call = {
      method: request.url.slice(1),
      ts: `${9_000 + calls.length}.1`,
      ...Object.fromEntries(given),
    };
    const fault = api.fault(call);
    response.setHeader('content-type', 'application/json');
    if (typeof fault === 'number') return void response.writeHead(fault, { 'retry-after': '90' }).end('{}');
    if (fault && fault !== 'lose_reply')
      return void response.end(JSON.stringify({ ok: false, error: fault }));
    calls.push(call);
    const reply = JSON.stringify({ ok: true, ...methods[call.method]?.(call) });
    if (fault) response.destroy();
    else response.end(reply);
    for (const watcher of watchers) watcher();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => void server.close().closeAllConnections());
  const api = {
    url: `http://127.0.0.1:${server.address().port}/`,
    calls,
    messages,
    fault: (_call) => undefined,
    check: () => calls.forEach(checkCall),
    /** Gives the next calls of this method these faults, one each. */
    fail(method, ...faults) {
      api.fault = (call) => (call.method === method ? faults.shift() : undefined);
    },
    /** The first call of this method, holding this text, that has not been taken before. */
    next: (method, pattern = /./) =>
      new Promise((resolve) => {
        const check = () => {
          const found = calls.find(
            (call) => !taken.has(call) && call.method === method && pattern.test(JSON.stringify(call)),
          );
          if (found && watchers.delete(check)) resolve(taken.add(found) && found);
        };
        watchers.add(check);
        check();
      }),
  };
  return api;
}
