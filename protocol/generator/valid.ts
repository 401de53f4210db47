import { defaultLimits } from 'capbroker/protocol';
import { about, encoded, nested, pingWith, type Vector } from './vector.js';

const bytes = Uint8Array.of(0, 1, 0xfb, 0xff);
const hello = { kind: 'link.hello', version: 1, name: 'greeter' };
const { maxValues, ...limits } = defaultLimits;
const welcome = { kind: 'link.welcome', version: 1, linkId: '9f2c', name: 'greeter', limits };
const call = { registrationId: '1', offerId: 'main', tool: 'greet' };
const options = [{ value: 'eu', label: 'Europe' }];
const form = (request: object) => about('interaction_request', { interactionId: '1', request });
const answer = (result: object) => about('interaction_result', { interactionId: '1', result });
const returning = (structuredContent: unknown) =>
  about('result', { result: { content: [], structuredContent } });

const fromProvider = {
  'the least hello': hello,
  'a hello that resumes': {
    ...hello,
    token: 'secret',
    instance: 'laptop',
    features: ['resume'],
    resume: { linkId: '9f2c', received: 12, attempt: 1 },
  },
  'a pong': { kind: 'link.pong' },
  'an acknowledgement': { kind: 'link.ack', received: 300 },
  'a registration': {
    kind: 'client.capability.register',
    registrationId: '1',
    offers: [
      { offerId: 'main', tools: [{ name: 'greet', inputSchema: { type: 'object' }, readOnly: true }] },
    ],
    services: [{ serviceId: 'clipboard', version: '2' }],
  },
  'an acceptance': about('accepted'),
  'a rejection': about('rejected', { code: 'invalid_arguments', message: 'who is required' }),
  'a failure': about('failed', { message: 'the disk is full' }),
  'a failure with an unknown outcome': about('failed', {
    message: 'the bank did not reply',
    outcomeUnknown: true,
  }),
  'a call that was admitted and not begun': about('not_begun', {
    code: 'provider_overloaded',
    message: 'the bank is busy',
  }),
  progress: about('progress', { current: 0.5, total: 2, message: 'Uploading' }),
  'a confirmation': form({ message: 'Go on?' }),
  'a step in a browser': form({ message: 'Sign in', url: 'https://example.com/login' }),
  'a form with every kind of field': form({
    message: 'Deploy where?',
    fields: [
      { kind: 'string', name: 'owner', label: 'Owner', required: true, format: 'email' },
      { kind: 'number', name: 'share', label: 'Share', minimum: 0, maximum: 1 },
      { kind: 'integer', name: 'nodes', label: 'Nodes', default: 3 },
      { kind: 'boolean', name: 'dry', label: 'Dry run' },
      { kind: 'single_select', name: 'home', label: 'Home', options },
      { kind: 'multi_select', name: 'copies', label: 'Copies', options, maxItems: 1 },
    ],
  }),
  'a withdrawal': about('interaction_withdrawn', { interactionId: '1' }),
  'a result with every kind of block': about('result', {
    result: {
      content: [
        { type: 'text', text: 'é 漢 🙂\n' },
        { type: 'image', data: bytes, mimeType: 'image/png' },
        { type: 'audio', data: bytes, mimeType: 'audio/wav' },
        { type: 'blob', data: Uint8Array.of() },
        { type: 'resource_link', uri: 'file:///a.txt', name: 'a.txt' },
        { type: 'resource', resource: { uri: 'file:///b.bin', blob: bytes } },
      ],
      isError: false,
    },
  }),
  numbers: returning([0, -1, 24, 0.1, 2 ** 32, Number.MAX_SAFE_INTEGER]),
  'bytes beside data that looks like them': returning([
    bytes,
    { $bytes: 1 },
    { $$bytes: 1 },
    { $bytes: 1, b: 2 },
  ]),
  'the start of a chunked result': about('result_start', {
    format: 'json',
    byteLength: 33,
    attachments: [{ block: 0, byteLength: 4 }],
  }),
  'a form with a secret field': form({
    message: 'Sign in',
    fields: [{ kind: 'string', name: 'pin', label: 'PIN', secret: true }],
  }),
  'the start of a stream': about('result_start', { format: 'stream' }),
  'a chunk': about('result_chunk', { index: 0, data: bytes }),
  'the end of the chunks': about('result_end', { chunkCount: 1, byteLength: 4 }),
  'a hello that can reattach': {
    ...hello,
    instance: 'laptop',
    features: ['not_begun', 'reconcile', 'reattach'],
  },
  'a durable call that is held': about('held', { durable: true }),
  'a stopped call that is held': about('held'),
  'an account of a result': about('reconciled', { ran: 'yes', result: { content: [] } }),
  'an account of a failure': about('reconciled', { ran: 'yes', message: 'the disk is full' }),
  'an account of a call that never began': about('reconciled', { ran: 'no' }),
  'an account that cannot tell': about('reconciled', { ran: 'maybe' }),
};

const fromHost = {
  'a welcome': { ...welcome, features: [] },
  'a welcome that resumes': { ...welcome, features: ['resume'], resumed: { received: 7 } },
  'a welcome that bounds values': { ...welcome, features: [], limits: { maxValues } },
  'a refusal': { kind: 'link.close', code: 'unauthorized', message: 'the token was not accepted' },
  'a ping': { kind: 'link.ping' },
  'a confirmed registration': {
    kind: 'client.capability.registered',
    registrationId: '1',
    refused: [{ name: '', reason: 'it has no name' }],
  },
  'a released registration': { kind: 'client.capability.registration_release', registrationId: '1' },
  'a call': about('call', { ...call, args: { who: 'Ada' }, sessionId: 's', cwd: '/srv', meta: { trace: 1 } }),
  'a call that comes admitted': about('call', { ...call, admitted: true }),
  'a service call': about('service_call', {
    registrationId: '1',
    serviceId: 'clipboard',
    version: '2',
    method: 'read',
    input: null,
  }),
  'an admission with an unknown field': about('admitted', { novelty: true }),
  'an accepted form': answer({ action: 'accept', values: { nodes: 3, dry: true, copies: ['eu'] } }),
  'an unattended form': answer({ action: 'decline', reason: 'unattended' }),
  'an expired form': answer({ action: 'cancel', reason: 'timed_out' }),
  credit: about('credit', { chunks: 32 }),
  'a list of frames': [about('cancel'), about('release')],
  'an inquiry': about('inquire'),
  'a durable call': about('call', { ...call, durable: true }),
  'a call that is parked': about('park'),
  'a call that is taken up': about('reattach'),
  'a call that is taken up with its form': about('reattach', { interactionId: '1' }),
};

const spelledOut = {
  'a 16-bit float': { json: '1.5', cbor: 'f93e00' },
  'an integer in more bytes than it needs': { json: '1', cbor: '1b0000000000000001' },
  'a list of indefinite length': { json: '[1,2]', cbor: '9f0102ff' },
  'the deepest nesting allowed by default': nested(defaultLimits.maxDepth - 1),
};

const vectorsOf = <Source>(
  from: Vector['from'],
  sources: Record<string, Source>,
  spell: (source: Source) => object,
) => Object.entries(sources).map(([name, source]): Vector => ({ name, from, ...spell(source) }));

export const validVectors = [
  ...vectorsOf<object>('provider', fromProvider, encoded),
  ...vectorsOf<object>('host', fromHost, encoded),
  ...vectorsOf('provider', spelledOut, pingWith),
];
