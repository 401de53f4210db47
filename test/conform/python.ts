import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { conformCommand } from 'capbroker/testkit';

/** The program itself, since a version manager's shim takes longer to start than it does. */
const python = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], {
  encoding: 'utf8',
}).stdout?.trim();
export const needsPython = { skip: !python && !process.env.CI && 'python3 is not installed' };

/** Leaves the fixture with the tools that it was first released with. */
export const FIRST_TOOLS = ['../fixture', '"python-fixture", TOOLS', '"python-fixture", TOOLS[:8]'];

/** Checks a copy of the Python example. Each edit is a module, some of its text, and what replaces that. */
export async function conformEdited(...edits) {
  const cwd = mkdtempSync(join(tmpdir(), 'capbroker-python-'));
  try {
    cpSync('examples/python-provider', cwd, { recursive: true });
    for (const [module, before, after] of edits) {
      const file = join(cwd, 'capbroker_provider', `${module}.py`);
      const source = readFileSync(file, 'utf8');
      assert.ok(source.includes(before), `${module}.py no longer has: ${before}`);
      writeFileSync(
        file,
        source.replace(before, () => after),
      );
    }
    return await conformCommand({ command: python, args: ['-B', 'fixture.py'], cwd, timeoutMs: 2_000 });
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
