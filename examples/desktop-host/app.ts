// The entry file: it becomes the main process, the worker or the child, according to how it was started.
import { isMainThread, workerData } from 'node:worker_threads';
import { serveFiles } from './files.js';
import { serveHasher } from './hasher.js';
import { runOnce } from './main.js';

function run(): Promise<void> {
  const [, entry = '', role] = process.argv;
  if (!isMainThread) return serveHasher(workerData.port);
  return role === '--files' ? serveFiles() : runOnce(entry);
}

run().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
