// Each builds `app.mjs` of a project for Node, with the least that it must be told, and gives its warnings. `more` is
// laid over those settings.
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import webpack from 'webpack';

export const entryOf = (format) => (format === 'esm' ? 'app.mjs' : 'app.cjs');

export const bundlers = {
  async esbuild({ project, out, format, minify }, more) {
    const { warnings } = await esbuild.build({
      absWorkingDir: project,
      entryPoints: ['app.mjs'],
      outfile: join(out, entryOf(format)),
      bundle: true,
      platform: 'node',
      format,
      minify,
      logLevel: 'silent',
      ...more,
    });
    return warnings.map(({ text }) => text);
  },

  async Vite({ project, out, format, minify }, more) {
    const warnings = [];
    const warn = (text) => warnings.push(text);
    await vite.build({
      root: project,
      configFile: false,
      logLevel: 'warn',
      customLogger: { ...vite.createLogger('silent'), warn, warnOnce: warn },
      ssr: { noExternal: true },
      build: {
        ssr: 'app.mjs',
        outDir: out,
        emptyOutDir: false,
        minify,
        rolldownOptions: { output: { format, entryFileNames: entryOf(format) } },
      },
      ...more,
    });
    return warnings;
  },

  async webpack({ project, out, format, minify }, more) {
    const isModule = format === 'esm';
    const stats = await promisify(webpack)({
      context: project,
      entry: './app.mjs',
      target: 'node',
      mode: minify ? 'production' : 'none',
      experiments: { outputModule: isModule },
      output: { path: out, filename: entryOf(format), module: isModule },
      ...more,
    });
    const { errors, warnings } = stats.toJson({ all: false, errors: true, warnings: true });
    if (errors.length > 0) throw new Error(errors[0].message);
    return warnings.map(({ message }) => message);
  },
};
