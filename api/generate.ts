// Writes the report of everything that is public, from the built declarations. With --check it writes nothing,
// and fails if the report is stale.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Extractor, ExtractorConfig, ExtractorLogLevel } from '@microsoft/api-extractor';
import manifest from '../package.json' with { type: 'json' };

// One entry with a namespace for each subpath, so that a type which they share is reported once.
const namespaces = Object.entries(manifest.exports).flatMap(([subpath, target]) => {
  const name = `capbroker${subpath.slice(1).replaceAll('/', '_')}`;
  return typeof target === 'string'
    ? []
    : `import * as ${name} from '../../${target.default}';\nexport { ${name} };\n`;
});
const scratch = resolve(mkdtempSync('test/scratch-'));
const entry = join(scratch, 'all.d.ts');
writeFileSync(entry, namespaces.join(''));

const silent = { default: { logLevel: ExtractorLogLevel.None } };
const compilerOptions = { module: 'nodenext', target: 'esnext', strict: true, skipLibCheck: true };
const config = ExtractorConfig.prepare({
  configObjectFullPath: undefined,
  packageJsonFullPath: resolve('package.json'),
  configObject: {
    projectFolder: resolve(),
    mainEntryPointFilePath: entry,
    newlineKind: 'lf',
    compiler: { overrideTsconfig: { compilerOptions, files: [entry] } },
    apiReport: {
      enabled: true,
      reportFolder: resolve('api'),
      reportTempFolder: scratch,
      includeForgottenExports: true,
    },
    messages: { extractorMessageReporting: silent, tsdocMessageReporting: silent },
  },
});
const { succeeded } = Extractor.invoke(config, { localBuild: !process.argv.includes('--check') });
rmSync(scratch, { recursive: true });
if (!succeeded)
  console.error('The public API has changed. If no released program would break, run: npm run api');
process.exitCode = succeeded ? 0 : 1;
