#!/usr/bin/env node
import { runCli } from './program.js';

// A reader such as `head` may leave before all is written.
for (const output of [process.stdout, process.stderr]) {
  output.on('error', (error) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

process.exitCode = await runCli(process.argv.slice(2));
