// dist/ carries its own copy of every library that package.json does not have installed beside it. That spares
// users their source maps and second formats, and lets the CommonJS ones go into an ES module bundle.
import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { relative } from 'node:path';
import type { BuildOptions, Metafile, Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };

export const dependencies = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies });
const peers = Object.keys(manifest.peerDependencies);
/** The libraries that the user's package manager provides. */
export const installed = [...dependencies, ...peers];

/** A peer may be absent, so a carried library that imports one, as the MCP SDK does OpenTelemetry, cannot rely on it. */
const peersForOwnCode: Plugin = {
  name: 'peers',
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(${peers.join('|')})(/|$)`) }, ({ importer }) =>
      relative('.', importer).startsWith('node_modules') ? undefined : { external: true },
    );
  },
};

/**
 * These are files of their own, imported as `#NAME`. That keeps their names for an `import()`, and lets package.json
 * leave ws to Bun, which has its own. Bun's undici is only a stub.
 */
const apart = Object.entries(manifest.imports).flatMap(([name, target]) =>
  target.default.startsWith('./dist/carried/') ? [name.slice(1)] : [],
);

export const carriedEntries = apart.map((name) => ({ in: `entry:${name}`, out: `carried/${name}` }));

const asOwnEntries: Plugin = {
  name: 'apart',
  setup(build) {
    build.onResolve({ filter: /^entry:/ }, ({ path }) => ({
      path: path.replace('entry:', ''),
      namespace: 'entry',
    }));
    build.onResolve({ filter: new RegExp(`^(${apart.join('|')})$`), namespace: 'file' }, ({ path }) => ({
      path: `#${path}`,
      external: true,
    }));
    // `export *` would give none of a CommonJS module's names.
    build.onLoad({ filter: /./, namespace: 'entry' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => /^\w+$/.test(name));
      return { contents: `export { ${names.join(', ')} } from '${path}';`, resolveDir: '.' };
    });
  },
};

/** An ES module has no `require`. This stands in for it, stays lazy, and means nothing to a later bundler. */
const withoutRequire: Plugin = {
  name: 'builtins',
  setup(build) {
    build.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) =>
      kind === 'require-call' && (path.startsWith('node:') || isBuiltin(path))
        ? { path: path.replace(/^(node:)?/, 'node:'), namespace: 'builtin' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = require('./packages/build-builtin.cjs')('${path}');`,
      resolveDir: '.',
    }));
  },
};

/**
 * What stands in for the modules of ws that we never run. Both our client and our server set `perMessageDeflate: false`,
 * after which ws reads only that extension's name, and both listen with `on`.
 */
const UNUSED_IN_WS = {
  'permessage-deflate': "{ extensionName: 'permessage-deflate' }",
  extension: '{}',
  'event-target': '{ EventTarget: {} }',
  stream: '{}',
};

const withLessOfWs: Plugin = {
  name: 'ws',
  setup(build) {
    for (const [name, exported] of Object.entries(UNUSED_IN_WS))
      build.onLoad({ filter: new RegExp(`[/\\\\]ws.lib.${name}\\.js$`) }, () => ({
        contents: `module.exports = ${exported};`,
      }));
  },
};

export const carrying = {
  plugins: [asOwnEntries, peersForOwnCode, withoutRequire, withLessOfWs],
  mainFields: ['module', 'main'],
  define: {
    // With these, ws does not look for its optional native addons.
    'process.env.WS_NO_BUFFER_UTIL': 'true',
    'process.env.WS_NO_UTF_8_VALIDATE': 'true',
    // undici tests for it, and webpack would say that an ES module has it.
    __filename: 'undefined',
  },
} satisfies BuildOptions;

function licenceOf(folder: string): string {
  const { name, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  if (files.length === 0) throw new Error(`${name} has no licence file, so dist/ cannot carry it.`);
  const texts = files.map((file) => readFileSync(`${folder}/${file}`, 'utf8').trim());
  return [`${name} (${license})`, ...texts].join('\n\n');
}

/** The MCP SDK has other libraries built into it, without their licences. Each is a dev dependency for that alone. */
function builtInto(path: string): string[] {
  const marks = readFileSync(path, 'utf8').matchAll(/^\/\/#region .*(node_modules\/(?:@[^/]+\/)?[^/]+)/gm);
  return [...marks].flatMap(([, folder]) => folder ?? []);
}

/** The licence of every library that has code in these builds. */
export function licencesOf(builds: readonly Metafile[]): string {
  const folders = builds
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((path) => {
      const [folder] = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? [];
      return folder ? [folder, ...builtInto(path)] : [];
    });
  const licences = new Set([...new Set(folders)].map(licenceOf));
  return `${[...licences].sort().join(`\n\n${'-'.repeat(80)}\n\n`)}\n`;
}
