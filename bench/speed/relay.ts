// The least that a gateway can do: `relay.js COMMAND…` parses each line, either way, and writes it again.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable, Writable } from 'node:stream';

function relay(from: Readable, to: Writable): void {
  createInterface(from).on('line', (line) => to.write(`${JSON.stringify(JSON.parse(line))}\n`));
}

const [command = '', ...args] = process.argv.slice(2);
const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'] });
relay(process.stdin, server.stdin);
relay(server.stdout, process.stdout);
process.stdin.once('end', () => server.stdin.end());
