import type { RequestOptions } from './http.js';

export interface WaitOptions extends RequestOptions {
  /** Resolve only once it has ended. */
  readonly wait?: boolean;
}

const WAIT_SECONDS = 20;
const HOLDING = { query: { wait: WAIT_SECONDS }, extraMs: 1000 * WAIT_SECONDS };

export type Reading = RequestOptions & Partial<typeof HOLDING>;

/** Reads a call or a turn. With `wait` it asks again for as long as that is running. */
export async function readWork<Work extends { readonly state: string }>(
  read: (request: Reading) => Promise<Work>,
  { wait, signal }: WaitOptions,
): Promise<Work> {
  for (;;) {
    const work = await read({ ...(wait && HOLDING), signal });
    if (!wait || work.state !== 'running') return work;
  }
}
