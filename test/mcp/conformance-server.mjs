// An MCP server on stdio with the tools, resources and prompts that the conformance suite asks for by name.
import { Server } from 'mcp-sdk-1/server/index.js';
import { StdioServerTransport } from 'mcp-sdk-1/server/stdio.js';
import * as types from 'mcp-sdk-1/types.js';

const capabilities = { tools: {}, resources: { subscribe: true }, prompts: {}, completions: {}, logging: {} };
const server = new Server({ name: 'suite', version: '1' }, { capabilities });

const data = 'AQID';
const text = (text) => ({ type: 'text', text });
const image = { type: 'image', mimeType: 'image/png', data };
const embedded = (uri) => ({ type: 'resource', resource: { uri, mimeType: 'text/plain', text: 'Inside.' } });
const giving =
  (...content) =>
  () => ({ content });
const asking = (properties, required) => async () => {
  const answer = await server.elicitInput({
    message: 'Please',
    requestedSchema: { type: 'object', properties, required },
  });
  return { content: [text(JSON.stringify(answer))] };
};
const string = { type: 'string' };
const titled = ['value1', 'value2'].map((value) => ({ const: value, title: `${value}!` }));
const plain = { type: 'string', enum: ['option1', 'option2'] };

const tools = {
  test_simple_text: giving(text('Some text.')),
  test_image_content: giving(image),
  test_audio_content: giving({ type: 'audio', mimeType: 'audio/wav', data }),
  test_embedded_resource: giving(embedded('test://one')),
  test_multiple_content_types: giving(text('Mixed'), image, embedded('test://one')),
  test_error_handling: () => ({ isError: true, content: [text('On purpose.')] }),
  test_reconnection: giving(text('Still here.')),
  json_schema_2020_12_tool: giving(),
  async test_tool_with_logging() {
    for (const data of ['begun', 'halfway', 'done']) await server.sendLoggingMessage({ level: 'info', data });
    return { content: [text('Logged.')] };
  },
  async test_tool_with_progress({ _meta, sendNotification }) {
    for (const progress of [0, 50, 100])
      await sendNotification({
        method: 'notifications/progress',
        params: { progressToken: _meta.progressToken, progress, total: 100 },
      });
    return { content: [text('Done.')] };
  },
  async test_sampling() {
    const { content } = await server.createMessage({
      messages: [{ role: 'user', content: text('Hello') }],
      maxTokens: 10,
    });
    return { content: [content] };
  },
  test_elicitation: asking({ username: string, email: string }, ['username', 'email']),
  test_elicitation_sep1034_defaults: asking({
    name: { type: 'string', default: 'John Doe' },
    age: { type: 'integer', default: 30 },
    score: { type: 'number', default: 95.5 },
    status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
    verified: { type: 'boolean', default: true },
  }),
  test_elicitation_sep1330_enums: asking({
    untitledSingle: plain,
    titledSingle: { type: 'string', oneOf: titled },
    legacyEnum: { type: 'string', enum: ['opt1', 'opt2'], enumNames: ['One', 'Two'] },
    untitledMulti: { type: 'array', items: plain },
    titledMulti: { type: 'array', items: { anyOf: titled } },
  }),
};
const inputSchema = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  $defs: { address: { type: 'object', properties: { city: string } } },
  properties: { address: { $ref: '#/$defs/address' }, message: string, prompt: string },
  additionalProperties: false,
};

const resources = {
  'test://static-text': { mimeType: 'text/plain', text: 'Words.' },
  'test://static-binary': { mimeType: 'image/png', blob: data },
  'test://watched-resource': { mimeType: 'text/plain', text: 'Watched.' },
};
const prompts = {
  test_simple_prompt: () => text('Begin.'),
  test_prompt_with_arguments: ({ arg1, arg2 }) => text(`${arg1} and ${arg2}`),
  test_prompt_with_embedded_resource: ({ resourceUri }) => embedded(resourceUri),
  test_prompt_with_image: () => image,
};

const described = (things, more) =>
  Object.keys(things).map((name) => ({ name, description: `For ${name}.`, ...more(name) }));
const handle = (schema, reply) =>
  server.setRequestHandler(schema, ({ params }, extra) => reply(params, extra));
handle(types.ListToolsRequestSchema, () => ({ tools: described(tools, () => ({ inputSchema })) }));
handle(types.CallToolRequestSchema, ({ name }, extra) => tools[name](extra));
handle(types.ListResourcesRequestSchema, () => ({ resources: described(resources, (uri) => ({ uri })) }));
handle(types.ListResourceTemplatesRequestSchema, () => ({
  resourceTemplates: [{ name: 'data', uriTemplate: 'test://template/{id}/data' }],
}));
handle(types.ReadResourceRequestSchema, ({ uri }) => ({
  contents: [{ uri, ...(resources[uri] ?? { text: `Made for ${uri}` }) }],
}));
handle(types.SubscribeRequestSchema, () => ({}));
handle(types.UnsubscribeRequestSchema, () => ({}));
handle(types.ListPromptsRequestSchema, () => ({ prompts: described(prompts, () => ({})) }));
handle(types.GetPromptRequestSchema, ({ name, arguments: args }) => ({
  messages: [{ role: 'user', content: prompts[name](args) }],
}));
handle(types.CompleteRequestSchema, ({ argument }) => ({ completion: { values: [`${argument.value}ing`] } }));
await server.connect(new StdioServerTransport());
