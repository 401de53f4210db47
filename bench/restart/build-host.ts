import { buildSync } from 'esbuild';
import { HOST_PROGRAM } from './host-process.js';

/** Strips the host's types, so that no TypeScript loader counts in its start. */
export function buildHost(): void {
  buildSync({ entryPoints: ['bench/restart/host.ts'], outfile: HOST_PROGRAM, format: 'esm' });
}
