import { defaultLimits } from 'capbroker/protocol';
import { about, encoded, type InvalidVector, nested, pingWith, type Vector } from './vector.js';

type Spelling = Pick<Vector, 'json' | 'cbor'>;

/** `reason` is part of what the host says when it refuses the vector. */
function message(name: string, rule: string, reason: string, spelling: Spelling): InvalidVector {
  return { name, from: 'provider', rule, stage: 'message', reason, ...spelling };
}

function frame(name: string, reason: string, value: object): InvalidVector {
  return { name, from: 'provider', rule: 'MSG-4', stage: 'frame', reason, ...encoded(value) };
}

const hello = { kind: 'link.hello', version: 1, name: 'greeter' };
const field = { kind: 'integer', name: 'n', label: 'N' };
const form = (request: object) =>
  about('interaction_request', { interactionId: '1', request: { message: 'How many?', ...request } });
const NOT_A_FRAME = 'a message is a frame or a list of frames';

export const invalidVectors = [
  message('a number', 'MSG-1', NOT_A_FRAME, encoded(1)),
  message('no kind', 'MSG-1', NOT_A_FRAME, encoded({ invocationId: 'a-1' })),
  message('a list in a list', 'MSG-1', NOT_A_FRAME, encoded([[{ kind: 'link.ping' }]])),
  message('NaN in JSON', 'MSG-2', 'it is not JSON', pingWith({ json: 'NaN' })),
  message('infinity', 'MSG-2', 'numbers must be finite', pingWith({ json: '1e999', cbor: 'f97c00' })),
  message(
    'a __proto__ key',
    'MSG-2',
    '"__proto__" is not allowed as a key',
    pingWith({ json: '{"__proto__":0}', cbor: 'a1695f5f70726f746f5f5f00' }),
  ),
  message('a tag', 'MSG-2', 'CBOR tags are not allowed', pingWith({ cbor: 'c100' })),
  message(
    'undefined',
    'MSG-2',
    'the only CBOR simple values are false, true and null',
    pingWith({ cbor: 'f7' }),
  ),
  message('a number as a key', 'MSG-2', 'map keys must be text', pingWith({ cbor: 'a10102' })),
  message('a repeated key', 'MSG-2', 'a map repeats a key', pingWith({ cbor: 'a2616101616102' })),
  message('broken UTF-8', 'MSG-2', 'text must be UTF-8', pingWith({ cbor: '61ff' })),
  message(
    'text of indefinite length',
    'MSG-2',
    'only CBOR arrays and maps may have an indefinite length',
    pingWith({ cbor: '7f6161ff' }),
  ),
  message('half an item', 'MSG-2', 'the CBOR ends early', pingWith({ cbor: '4401' })),
  message('two items', 'MSG-2', 'bytes follow the CBOR item', pingWith({ cbor: '0000' })),
  message('base64 with no padding', 'MSG-3', 'must be padded base64', pingWith({ json: '{"$bytes":"AA"}' })),
  message('URL-safe base64', 'MSG-3', 'must be padded base64', pingWith({ json: '{"$bytes":"-_8="}' })),
  message(
    'one level too deep',
    'LIM-1',
    'nested deeper than limits.maxDepth',
    pingWith(nested(defaultLimits.maxDepth)),
  ),
  frame('another version', 'version: Invalid input: expected 1', { ...hello, version: 2 }),
  frame('a slash in the name', 'name: must be 1 to 128 printable characters', { ...hello, name: 'a/b' }),
  frame('an empty id', 'invocationId: Too small', about('accepted', { invocationId: '' })),
  frame(
    'null for an optional field',
    'code: Invalid input',
    about('rejected', { code: null, message: 'no' }),
  ),
  frame('no reason for not beginning', 'message: Invalid input', about('not_begun')),
  frame('a boolean for whether it ran', 'ran: Invalid option', about('reconciled', { ran: true })),
  frame('no content', 'result.content: Invalid input', about('result', { result: { structuredContent: 1 } })),
  frame('bare base64 for bytes', 'data: must be bytes', about('result_chunk', { index: 0, data: 'AAEC' })),
  frame('a negative count', 'chunkCount: Too small', about('result_end', { chunkCount: -1, byteLength: 0 })),
  frame('chunks of no stated length', 'byteLength: is required', about('result_start', { format: 'json' })),
  frame('two fields with one name', 'is the name of two fields', form({ fields: [field, field] })),
  frame(
    'a default out of bounds',
    'has a default that',
    form({ fields: [{ ...field, minimum: 1, default: 0 }] }),
  ),
  frame('a script for a URL', 'must be an http or https URL', form({ url: 'javascript:void(0)' })),
  frame(
    'fields and a URL',
    'fields or a url, not both',
    form({ fields: [field], url: 'https://example.com' }),
  ),
];
