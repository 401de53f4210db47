#!/usr/bin/env node
import { runCli } from './program.js';

// A reader such as `head` may leave before all is written, and a terminal may be closed.
for (const output of [process.stdout, process.stderr]) {
  output.on('error', (error) => {
    if (error.code !== 'EPIPE' && error.code !== 'EIO') throw error;
  });
}

process.exitCode = await runCli(process.argv.slice(2));
