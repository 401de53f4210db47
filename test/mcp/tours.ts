// What a client does with each of the published servers, for the differential test. `see` notes a reply or its error.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

const DOCUMENT = 'demo://resource/static/document/architecture.md';

async function everything({ client, call, see, named, heard, asked, watch }) {
  await call('echo', { message: 'hello' });
  await call('get-sum', { a: 1, b: 'two' });
  await call('get-sum', { a: 1 });
  await call('get-tiny-image');
  await call('get-annotated-message', { messageType: 'error', includeImage: true });
  await call('get-structured-content', { location: 'Chicago' });
  await call('get-resource-reference', { resourceType: 'Text', resourceId: 2 });
  const links = await call('get-resource-links', { count: 2 });
  await see('a link', client.readResource({ uri: links.content.at(-1).uri }));
  // This resource exists only in the process that made it.
  const zipped = await call('gzip-file-as-resource', {
    name: 'note.gz',
    data: 'data:text/plain;base64,aGk=',
    outputType: 'resourceLink',
  });
  await see('a resource of the session', client.readResource({ uri: zipped.content[0].uri }));
  await see('a document', client.readResource({ uri: DOCUMENT }));
  await see('a missing resource', client.readResource({ uri: 'demo://resource/none' }));

  const progress = [];
  await call(
    'trigger-long-running-operation',
    { duration: 0.2, steps: 4 },
    { onprogress: (step) => progress.push(step) },
  );
  // An SDK drops a report that arrives in one piece with the result, as the last may.
  await see('progress', progress.slice(0, 3));
  await call('trigger-elicitation-request');
  await see(
    'forms',
    asked.map(({ message, requestedSchema }) => ({ message, requestedSchema })),
  );

  await see('a prompt', client.getPrompt({ name: named('args-prompt'), arguments: { city: 'Oslo' } }));
  await see('a prompt with too little', client.getPrompt({ name: named('args-prompt'), arguments: {} }));
  await see(
    'a prompt with a resource',
    client.getPrompt({
      name: named('resource-prompt'),
      arguments: { resourceType: 'Text', resourceId: '1' },
    }),
  );
  const prompt = { type: 'ref/prompt', name: named('completable-prompt') };
  await see('a completion', client.complete({ ref: prompt, argument: { name: 'department', value: 'E' } }));
  const context = { arguments: { department: 'Sales' } };
  await see(
    'a completion in context',
    client.complete({ ref: prompt, argument: { name: 'name', value: '' }, context }),
  );
  const template = { type: 'ref/resource', uri: 'demo://resource/dynamic/text/{resourceId}' };
  await see(
    'a completion of a template',
    client.complete({ ref: template, argument: { name: 'resourceId', value: '7' } }),
  );

  await watch(DOCUMENT);
  await call('toggle-subscriber-updates');
  await see('an update', heard('notifications/resources/updated'));
  await call('toggle-subscriber-updates');
}

async function filesystem({ call, home }) {
  const path = join(home, 'note.txt');
  writeFileSync(join(home, 'dot.png'), Buffer.from([137, 80, 78, 71]));
  await call('write_file', { path, content: 'one\ntwo\n' });
  await call('edit_file', { path, edits: [{ oldText: 'two', newText: 'three' }], dryRun: true });
  await call('read_text_file', { path, head: 1 });
  await call('read_media_file', { path: join(home, 'dot.png') });
  await call('read_multiple_files', { paths: [path, join(home, 'none')] });
  await call('list_directory', { path: home });
  await call('directory_tree', { path: home });
  await call('read_text_file', { path: join(home, '..', 'outside.txt') });
  await call('read_text_file', { path: 7 });
  await call('list_allowed_directories');
}

async function memory({ client, call, see, heard, watch }) {
  const [{ uri }] = (await client.listResources()).resources;
  await watch(uri);
  await call('create_entities', { entities: [{ name: 'Oslo', entityType: 'city', observations: ['cold'] }] });
  await see('an update', heard('notifications/resources/updated'));
  await call('add_observations', { observations: [{ entityName: 'Nowhere', contents: ['x'] }] });
  await call('search_nodes', { query: 'cold' });
  await see('the graph', client.readResource({ uri }));
  await call('delete_entities', { entityNames: ['Oslo'] });
  await call('read_graph');
}

export const TOURS = { everything, filesystem, memory };
