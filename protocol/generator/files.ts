import { compactVectors } from './compact.js';
import { invalidVectors } from './invalid.js';
import { jsonSchemas } from './schemas.js';
import { validVectors } from './valid.js';

/** The text of each generated file, by its path under protocol/. */
export function generatedFiles(): Map<string, string> {
  const files: [string, unknown][] = [
    ...jsonSchemas().map(([name, schema]): [string, unknown] => [`schemas/${name}.json`, schema]),
    ['vectors/valid.json', validVectors],
    ['vectors/compact.json', compactVectors],
    ['vectors/invalid.json', invalidVectors],
  ];
  return new Map(files.map(([path, value]) => [path, `${JSON.stringify(value, null, 2)}\n`]));
}
