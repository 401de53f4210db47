import { CapabilityError, messageOf } from '#protocol';
import { Refusal } from '../refusal.js';

const REMEDY = 'Restore a copy, or move it away to start afresh, and move any -wal file beside it away too';

export const DAMAGED = `it is damaged, or is not a capbroker store. ${REMEDY}`;
export const EMPTIED = `it is damaged: it has been emptied, and the -wal file beside it holds only its last changes. ${REMEDY}`;
export const DAMAGED_WAL =
  'the -wal file beside it, which holds its last changes, is damaged. Restore a copy, or move the -wal file away to go on without those changes';
export const NO_ROOM = 'the disk is full or failing. Make room and try again';
export const BUSY = 5;

const reasonByCode: Record<number, string> = {
  [BUSY]: 'another server is using it. Stop that one, or choose another file',
  8: 'it is read-only. Check its permissions',
  10: NO_ROOM,
  11: DAMAGED,
  13: NO_ROOM,
  14: 'it cannot be opened. Check that it is a file, and that you may write to it and its folder',
  26: DAMAGED,
};

/** SQLite's primary result code, if that is where the error came from. */
export function sqliteCodeOf(error: unknown): number | undefined {
  const code = error instanceof Error && 'errcode' in error ? error.errcode : undefined;
  return typeof code === 'number' ? code & 0xff : undefined;
}

/** Why the store cannot be used, if that is what the error says, rather than that one statement was wrong. */
export const outageOf = (error: unknown): string | undefined => reasonByCode[sqliteCodeOf(error) ?? 0];

export function cannotUse(file: string | undefined, cause: unknown): CapabilityError {
  const why = (outageOf(cause) ?? messageOf(cause)).replace(/\.$/, '');
  return new CapabilityError('store_failed', `The store ${file ?? 'in memory'} cannot be used: ${why}.`, {
    ran: 'no',
    cause,
  });
}

export function cannotWrite(cause: unknown): Refusal {
  if (cause instanceof Refusal) return cause;
  return new Refusal('store_failed', `The store cannot be written: ${outageOf(cause) ?? messageOf(cause)}.`);
}
