// The ports and tokens with which `serve --durable` comes back.
import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { ConnectionError, messageOf } from '#protocol';
import { keepPrivate, writePrivately } from '#transport';

const port = z.int().min(1).max(65_535);
const token = z.string().regex(/^[!-~]+$/);
const addressSchema = z.object({ port, token, providerPort: port, providerToken: token });

export type SavedAddress = z.infer<typeof addressSchema>;

const PORT_FLAGS = [
  ['port', '--port'],
  ['providerPort', '--provider-port'],
] as const;

const REMEDY = 'Remove it to get new ports and tokens, and give those to each provider and client.';

/** Gives nothing at the first start. From here on no sandboxed child sees the file. */
export async function readAddress(file: string): Promise<SavedAddress | undefined> {
  await keepPrivate(file);
  let text: string;
  try {
    text = await readFile(file, 'utf8');
  } catch (cause) {
    if (cause instanceof Error && 'code' in cause && cause.code === 'ENOENT') return undefined;
    throw new Error(`${file} cannot be read: ${messageOf(cause)}. ${REMEDY}`, { cause });
  }
  try {
    return addressSchema.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the tokens.
    throw new Error(`${file}, which keeps this server's ports and tokens, is damaged. ${REMEDY}`);
  }
}

/** A URL leaves out the port that is usual for its scheme. */
export const portOf = (url: string): number => Number(new URL(url).port || 80);

export async function saveAddress(file: string, address: SavedAddress): Promise<void> {
  await writePrivately(file, `${JSON.stringify(address, null, 2)}\n`).catch((cause) => {
    const remedy = 'Give --store a file in a folder that can be written to.';
    throw new Error(`The ports and tokens cannot be kept in ${file}: ${messageOf(cause)}. ${remedy}`, {
      cause,
    });
  });
}

/** Rewords a failure to listen on a port that the file chose, and so that the user never named. */
export function explainTakenPort(error: unknown, file: string, saved: Partial<SavedAddress>): unknown {
  const cause = error instanceof ConnectionError && error.code === 'cannot_listen' ? error.cause : undefined;
  if (!(cause instanceof Error && 'port' in cause && 'code' in cause && cause.code === 'EADDRINUSE'))
    return error;
  const flag = PORT_FLAGS.find(([key]) => saved[key] === cause.port)?.[1];
  if (!flag) return error;
  const remedy = `Stop what listens there, which may be another capbroker serve on this store. Or move with ${flag} 0, and give the new address to whatever connects to it.`;
  return new Error(`Port ${cause.port}, which ${file} keeps for this server, is taken. ${remedy}`, { cause });
}
