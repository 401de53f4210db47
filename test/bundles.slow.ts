// An app is built against dist/, the project is taken away, and what the bundler wrote is run by itself.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { runInNewContext } from 'node:vm';
import { bundlers, entryOf } from './bundles/bundlers.js';
import { installedWith, link } from './installed.js';
import { scratch } from './transports/bundle.js';

const NATIVE = '@photostructure/sqlite';
const hasOwnSqlite = process.getBuiltinModule('node:sqlite') !== undefined;

/** A copy, since webpack writes the module's path into the bundle, which would find it there on this machine. */
function copyNative(project) {
  const source = realpathSync(join('node_modules', NATIVE));
  for (const part of ['package.json', 'dist', `prebuilds/${process.platform}-${process.arch}`])
    cpSync(join(source, part), join(project, 'node_modules', NATIVE, part), { recursive: true });
  link(project, 'node-gyp-build', join(source, '../../node-gyp-build'));
}

async function built(name, { format, minify = false, hasNative = true, more, line = '' }) {
  const [project, out] = [installedWith({ [NATIVE]: undefined }), mkdtempSync(join(scratch, 'out-'))];
  writeFileSync(join(project, 'app.mjs'), `${line}\n${readFileSync('test/bundles/app.mjs', 'utf8')}`);
  if (hasNative) copyNative(project);
  const warnings = await bundlers[name]({ project, out, format, minify }, more);
  assert.deepEqual(
    warnings.filter((text) => hasNative || !text.includes(`Can't resolve '${NATIVE}'`)),
    [],
  );
  rmSync(project, { recursive: true });
  const run = (role, flags = []) =>
    new Promise((done) =>
      execFile(
        process.execPath,
        [...flags, entryOf(format), role],
        { cwd: out, timeout: 60_000 },
        (error, stdout, stderr) => done({ failed: error !== null, stdout, stderr }),
      ),
    );
  return { out, run };
}
const works = (role) => ({ failed: false, stdout: `${role} work\n`, stderr: '' });
const WITHOUT_SQLITE = hasOwnSqlite ? ['--no-experimental-sqlite'] : [];

/** The line of config that the error gives for this bundler, as settings. */
function advisedIn({ failed, stderr }, name) {
  assert.equal(failed, true);
  assert.match(stderr, /no node:sqlite, and the native module @photostructure\/sqlite did not load/);
  const [, line] = new RegExp(`^ +${name}: (.+)$`, 'm').exec(stderr);
  return structuredClone(runInNewContext(`({ ${line} })`));
}

for (const name of Object.keys(bundlers)) {
  // Between them, the two builds of a format have it minified and not. webpack takes half a minute to minify, so
  // it does that for one format only.
  for (const [format, minify] of [
    ['cjs', true],
    ['esm', false],
  ]) {
    test(`${name}, ${format}: all runs with no node_modules, and errors say how to keep conditions and the native module`, async () => {
      const plain = await built(name, { format, minify });
      assert.deepEqual(await plain.run('tools'), works('tools'));
      if (hasOwnSqlite) assert.deepEqual(await plain.run('sessions'), works('sessions'));

      const more = advisedIn(await plain.run('sessions', WITHOUT_SQLITE), name);
      const [line] = /import .*$/m.exec((await plain.run('conditions')).stderr) ?? [];
      assert.equal(line, "import 'capbroker/conditions';");
      const advised = await built(name, { format, minify: !minify && name !== 'webpack', more, line });
      assert.deepEqual(await advised.run('conditions'), works('conditions'));
      assert.deepEqual(await advised.run('tools'), works('tools'));
      link(advised.out, NATIVE);
      assert.deepEqual(await advised.run('sessions', WITHOUT_SQLITE), works('sessions'));
    });
  }

  test(`${name}: an app builds though the native module was never installed`, async () => {
    const { run } = await built(name, { format: 'esm', hasNative: false });
    advisedIn(await run('sessions', WITHOUT_SQLITE), name);
  });
}
