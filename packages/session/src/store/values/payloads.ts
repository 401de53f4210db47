import { crc32 } from 'node:zlib';
import * as z from 'zod';
import { isRecord, weigh } from '#protocol';
import { type Database, decode, encode } from '../database.js';
import { Deferred, type Kept, kept } from './deferred.js';
import { type Piece, piecesOf, segmentsIn, valueOfSegments } from './pieces.js';
import { jsonOfSegment, type Segment, segmentsOf } from './segments.js';

/** A value up to this weight stays in its row. */
const INLINE = 1_024;

const headRow = z.object({
  id: z.number(),
  field: z.string(),
  bytes: z.number(),
  json_bytes: z.number(),
  pieces: z.number(),
});
const pieceRow = z.object({ data: z.instanceof(Uint8Array) });

/** One large value in the store. It is the member `field` of every record that has it. */
export class Payload extends Deferred {
  readonly payloadIds: readonly number[];

  constructor(
    private readonly db: Database,
    readonly head: z.output<typeof headRow>,
  ) {
    super();
    this.payloadIds = [head.id];
  }

  *json(): Iterable<string> {
    for (const segment of this.#segments()) yield jsonOfSegment(segment);
  }

  load(): unknown {
    return valueOfSegments(this.#segments());
  }

  *#segments(): Generator<Segment> {
    const { id, pieces } = this.head;
    for (let place = 0; place < pieces; place++) {
      const piece = this.db.get(
        pieceRow,
        'SELECT data FROM pieces WHERE payload = ? AND place = ?',
        id,
        place,
      );
      if (!piece) throw new Error('a value was removed from the store while it was being read');
      yield* segmentsIn(piece.data);
    }
  }
}

/** A record as a row has it: its JSON, less the one member that is a payload. */
export const packedRow = z.object({ data: z.string(), payload: z.number().nullable() });
export type Packed = Readonly<z.output<typeof packedRow>>;

/** The large values of a store. The methods that write must be called through the writer. */
export class Payloads {
  constructor(private readonly db: Database) {}

  get(id: number): Payload {
    const head = this.db.get(
      headRow,
      'SELECT id, field, bytes, json_bytes, pieces FROM payloads WHERE id = ?',
      id,
    );
    if (!head) throw new Error('a value is missing from the store');
    return new Payload(this.db, head);
  }

  /** Starts a payload. It is swept away unless it is held, or a row points to it, by the time of the commit. */
  create(field: string): number {
    return this.db.run('INSERT INTO payloads (field) VALUES (?)', field).rowId;
  }

  append(id: number, { data, jsonBytes }: Piece): void {
    this.db.run(
      'INSERT INTO pieces SELECT id, pieces, ?, ? FROM payloads WHERE id = ?',
      crc32(data),
      data,
      id,
    );
    const sql =
      'UPDATE payloads SET pieces = pieces + 1, bytes = bytes + ?, json_bytes = json_bytes + ? WHERE id = ?';
    this.db.run(sql, data.length, jsonBytes, id);
  }

  /** The value itself if it is small, or else a payload of it. */
  keep(field: string, value: unknown): unknown {
    if (value instanceof Deferred || weigh(value, INLINE) <= INLINE) return value;
    const id = this.create(field);
    for (const piece of piecesOf(segmentsOf(value))) this.append(id, piece);
    return this.get(id);
  }

  /** Only the member `field` may be large. */
  pack(record: Readonly<Record<string, unknown>>, field: string | undefined): Packed {
    const member = field === undefined ? undefined : this.keep(field, record[field]);
    if (field === undefined || !(member instanceof Deferred)) return { data: encode(record), payload: null };
    return { data: encode({ ...record, [field]: undefined }), payload: member.payloadIds[0] ?? null };
  }

  unpack({ data, payload }: Packed): unknown {
    const record = decode(data);
    if (payload === null || !isRecord(record)) return record;
    const member = this.get(payload);
    return { ...record, [member.head.field]: member };
  }

  /** A value that has two columns to itself: its JSON if it is small, and else its payload. */
  read<Value>(
    schema: z.ZodType<Value>,
    data: string | null,
    payload: number | null,
  ): Kept<Value> | undefined {
    if (payload !== null) return kept(schema).parse(this.get(payload));
    return data === null ? undefined : schema.parse(decode(data));
  }

  /** The two columns for `read`. */
  columnsOf(value: unknown): [data: string | null, payload: number | null] {
    return value instanceof Deferred ? [null, value.payloadIds[0] ?? null] : [encode(value), null];
  }
}
