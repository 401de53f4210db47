import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** A file that `.ci/install-runtimes` installs. `skip` is for a test's options; in CI a missing file fails instead. */
export function installed(file) {
  const path = resolve('.runtimes', file);
  const missing = !existsSync(path) && `No .runtimes/${file}: run .ci/install-runtimes.`;
  return {
    skip: !process.env.CI && missing,
    get path() {
      assert.ok(!missing, missing);
      return path;
    },
  };
}
