import { pipeline } from 'node:stream/promises';
import { ServerClient } from 'capbroker/client';
import type { AuditEntry, AuditQuery } from '#protocol';
import { jsonOf, readAudit } from '#session';
import { serverOf } from '../target.js';
import { UsageError } from '../usage-error.js';
import { fromServer, fromStore } from './sources.js';

interface AuditFlags extends AuditQuery {
  readonly store?: string;
  readonly url?: string;
  readonly token?: string;
  readonly json?: boolean;
}

type Entries = Iterable<AuditEntry> | AsyncIterable<AuditEntry>;

/** What JSON leaves raw, and a terminal or a reader of lines would act on. */
const UNSAFE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const WRITE_LENGTH = 64 * 1024;

const escaped = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;

async function* linesOf(entries: Entries): AsyncGenerator<string> {
  for await (const entry of entries) {
    let text = '';
    for (const part of jsonOf(entry)) {
      text += part.replace(UNSAFE, escaped);
      if (text.length < WRITE_LENGTH) continue;
      yield text;
      text = '';
    }
    yield `${text}\n`;
  }
}

async function print(entries: Entries): Promise<void> {
  try {
    await pipeline(linesOf(entries), process.stdout, { end: false });
  } catch (error) {
    // A reader such as `head` has had all that it wants.
    if (!(error instanceof Error && 'code' in error && error.code === 'EPIPE')) throw error;
  }
}

/** `--store` wins over a URL from the environment. */
export async function runAudit({ store, url, token, json: _, ...query }: AuditFlags): Promise<void> {
  if (store !== undefined) {
    if (url !== undefined && url !== process.env.CAPBROKER_URL)
      throw new UsageError('Give --store or --url, not both.');
    return readAudit(store, (trail) => print(fromStore(trail, query)));
  }
  if (url === undefined)
    throw new UsageError('Give --store FILE, or --url and --token of a running capbroker serve.');
  return print(fromServer(new ServerClient(serverOf(url, token)), query));
}
