import assert from 'node:assert/strict';
import { test } from 'node:test';
import { blockFor, promptFor, resourceFor, templateFor } from '../../packages/mcp/src/outbound/revision.js';

const icons = [{ src: 'https://example.com/a.png' }];
const _meta = { 'example.com/k': 1 };
const annotations = { priority: 1, lastModified: '2025-01-01T00:00:00Z' };

test('a resource, a template and a prompt have only the fields of the revision, and a title is not lost', () => {
  for (const [shape, own] of [
    [resourceFor, { uri: 'a:b' }],
    [templateFor, { uriTemplate: 'a:{b}' }],
  ]) {
    const june = { ...own, name: 'n', title: 'T', _meta, annotations };
    assert.deepEqual(shape('2025-11-25', { ...june, icons }), { ...june, icons });
    assert.deepEqual(shape('2025-06-18', { ...june, icons }), june);
    assert.deepEqual(shape('2025-03-26', { ...june, icons }), {
      ...own,
      name: 'n',
      description: 'T',
      annotations: { priority: 1 },
    });
  }
  const prompt = { name: 'p', icons, _meta, arguments: [{ name: 'a', title: 'A', description: 'd' }] };
  assert.deepEqual(promptFor('2026-07-28', prompt), prompt);
  assert.deepEqual(promptFor('2024-11-05', prompt), {
    name: 'p',
    arguments: [{ name: 'a', description: 'd' }],
  });
});

test('a block that a revision lacks becomes one that it has, and says the same', () => {
  const link = { type: 'resource_link', uri: 'a:b', name: 'n' };
  assert.deepEqual(blockFor('2025-06-18', { ...link, icons }), link);
  assert.deepEqual(JSON.parse(blockFor('2025-03-26', link).text), link);
  const audio = { type: 'audio', data: 'AQI=', mimeType: 'audio/wav' };
  assert.deepEqual(blockFor('2025-03-26', { ...audio, _meta }), audio);
  assert.deepEqual(blockFor('2024-11-05', audio), {
    type: 'resource',
    resource: { uri: 'capbroker:audio', mimeType: 'audio/wav', blob: 'AQI=' },
  });
  const resource = { uri: 'a:b', text: 't' };
  assert.deepEqual(blockFor('2025-03-26', { type: 'resource', resource: { ...resource, _meta } }), {
    type: 'resource',
    resource,
  });
});
