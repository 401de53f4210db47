// The main process of a desktop app. Under Electron, call `start` from `app.whenReady()`, show forms in a
// window, and await `quit` in `before-quit`. Here it runs under plain Node, uses each provider once, and quits.
import { MessageChannel, Worker } from 'node:worker_threads';
import { connectProvider, createHost, type Host } from 'capbroker';
import { builtInTools } from './built-in.js';

/** Every process and thread runs the app's one entry file, so the app still works as a single bundle. */
async function addProviders(host: Host, entry: string): Promise<Worker> {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(entry, { workerData: { port: port2 }, transferList: [port2] });
  worker.on('error', (error) => console.error('The worker failed:', error));
  await Promise.all([
    connectProvider({ host, name: 'app', tools: builtInTools }),
    host.accept(port1, { name: 'hasher' }),
    host.spawn({
      name: 'files',
      command: process.execPath,
      args: [...process.execArgv, entry, '--files'],
      // Makes Electron's binary behave as Node. Node itself ignores it.
      env: { ELECTRON_RUN_AS_NODE: '1' },
    }),
  ]);
  return worker;
}

export async function start(entry: string): Promise<{ host: Host; quit(): Promise<void> }> {
  const host = createHost({
    policy: ({ definition }) => (definition.readOnly ? 'allow' : 'ask'),
    // An app would open a dialog in these two, and close it when `signal` aborts.
    onPermission({ provider, tool }) {
      console.log(`Allowing ${provider}/${tool}.`);
      return { decision: 'allow' };
    },
    onInteraction({ requester, message }) {
      console.log(`${requester.name} asks ${JSON.stringify(message)}; taking the defaults.`);
      return { action: 'accept' };
    },
    logger: { warn: console.error, error: console.error },
  });
  try {
    const worker = await addProviders(host, entry);
    const quit = async () => {
      await host.close({ drainMs: 2_000 });
      await worker.terminate();
    };
    return { host, quit };
  } catch (error) {
    await host.close();
    throw error;
  }
}

export async function runOnce(entry: string): Promise<void> {
  const { host, quit } = await start(entry);
  try {
    console.log(
      'Tools:',
      host
        .tools()
        .map(({ provider, name }) => `${provider}/${name}`)
        .sort()
        .join(', '),
    );
    console.log('In process:', (await host.call('about')).structuredContent);
    console.log('In a worker:', (await host.call('sha256', { text: 'abc' })).structuredContent);
    let bytes = 0;
    const onChunk = (chunk: Uint8Array) => {
      bytes += chunk.length;
    };
    await host.call('read_file', { path: entry }, { onChunk });
    console.log(`In a child: streamed ${bytes} bytes.`);
  } finally {
    await quit();
  }
  console.log('Left after quitting:', JSON.stringify(host.stats()));
}
