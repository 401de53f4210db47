import { buffer } from 'node:stream/consumers';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { isRecord, jsonFaultOf, whyInexact } from '#protocol';
import { UsageError } from '../usage-error.js';

/** A call's arguments from the command line, where `-` means standard input. */
export async function readArgs(given: string): Promise<object> {
  const json = given === '-' ? legacyHookDecode(await buffer(process.stdin)) : given.trim();
  const args = parseArgs(json);
  const flaw = whyInexact(json);
  if (flaw) throw new UsageError(`The arguments were refused: ${flaw}.`);
  return args;
}

function parseArgs(json: string): object {
  try {
    const args: unknown = JSON.parse(json);
    if (isRecord(args)) return args;
    throw new TypeError('they are not an object');
  } catch (error) {
    throw new UsageError(
      `Give the arguments as one JSON object, such as '{"path": "."}': ${jsonFaultOf(error)}.`,
    );
  }
}
