import { once } from 'node:events';
import type { Server } from 'node:net';

export const BLOB_BYTES = 16 * 2 ** 20;

export function makeBlob(): Buffer {
  return Buffer.alloc(BLOB_BYTES, Buffer.from(Array.from({ length: 251 }, (_, at) => at)));
}

/** Each row is about 128 bytes of JSON. */
export const ROWS = BLOB_BYTES / 128;

export const makeRows = () =>
  Array.from({ length: ROWS }, (_, id) => ({ id, name: `Row ${id}`.padEnd(96, ' of a table'), ok: true }));

export type Values = { target: string; replicas: number; confirm: boolean };
export const VALUES: Values = { target: 'staging', replicas: 3, confirm: true };

/** The three-field form, as capbroker spells it. Systems with no forms of their own send it as data. */
export const FORM = {
  message: 'Deploy where?',
  fields: [
    { kind: 'string', name: 'target', label: 'Target', required: true },
    { kind: 'integer', name: 'replicas', label: 'Replicas', required: true },
    { kind: 'boolean', name: 'confirm', label: 'Confirm', required: true },
  ],
} as const;

export const summary = (values: Record<string, unknown> | undefined) =>
  `${values?.target} ${values?.replicas} ${values?.confirm}`;

/** The calling side of a system. Each method makes one call to the other process. */
export interface Caller {
  echo(text: string): Promise<unknown>;
  /** An echo that is admitted in two steps. Other systems have one kind of call only. */
  guardedEcho?(text: string): Promise<unknown>;
  /** The tool asks the form, and returns `summary` of the answer. */
  form(): Promise<unknown>;
  blob(): Promise<unknown>;
  /** The tool returns `{ rows: makeRows() }` as structured content. */
  table?(): Promise<unknown>;
  close(): unknown;
}

export interface Surroundings {
  /** The person. `context` is whatever the system hands its form handler. */
  answer(context?: { readonly signal: AbortSignal }): Values | Promise<Values>;
  /** The command that runs this system's `serve`. */
  readonly tools: { readonly command: string; readonly args: string[] };
  /** Runs that command, and resolves with what `serve` returned. */
  startTools(argument?: string): Promise<string>;
}

export interface System {
  connect(around: Surroundings): Promise<Caller>;
  /** The tools' side. Returns its address, if it listens. */
  serve(argument: string | undefined): Promise<string | undefined>;
}

export async function listenOnLoopback(server: Server): Promise<string> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = server.address();
  return `127.0.0.1:${typeof address === 'object' && address?.port}`;
}
