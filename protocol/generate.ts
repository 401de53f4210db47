import { mkdirSync, writeFileSync } from 'node:fs';
import { generatedFiles } from './generator/files.js';

for (const [path, text] of generatedFiles()) {
  const file = new URL(path, import.meta.url);
  mkdirSync(new URL('.', file), { recursive: true });
  writeFileSync(file, text);
}
