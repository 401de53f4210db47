import * as z from 'zod';
import { callSummarySchema, toolSchema } from '#contract';
import { digestOf, type RecordedCall } from '#host';
import { callerSchema } from '#protocol';
import { type Database, encode, json } from './database.js';
import type { Payloads } from './values/payloads.js';

const text = z.string();
const definitionSchema = toolSchema.extend({ offerId: text, version: text });

const notesSchema = z.object({
  caller: callerSchema.optional(),
  cwd: text.optional(),
  /** Encoded, since `json_patch` would drop its nulls. */
  meta: json(z.record(text, z.unknown())).optional(),
  digest: text,
  providerId: text,
  providerSessionId: text.optional(),
  /** What the event of its permission's answer leaves out. */
  answerer: z
    .object({
      by: z.enum(['person', 'connector', 'nobody']).optional(),
      roles: z.array(text).readonly().optional(),
    })
    .optional(),
  /** Its last form. */
  form: z.object({ interactionId: text, count: z.number(), askedAs: text.nullish() }).optional(),
});
type Notes = z.output<typeof notesSchema>;

const parkedRow = z.object({
  position: z.number(),
  invocation_id: text,
  admitted: z.number(),
  holder: text.nullable(),
  record: json(callSummarySchema),
  notes: json(notesSchema),
  args: text.nullable(),
  args_payload: z.number().nullable(),
  secret_places: text.nullable(),
});
const definitionRow = z.object({ digest: text, record: json(definitionSchema) });
const idRow = z.object({ invocation_id: text });

/** The durable calls that can go on. One that was admitted needs a holder, and any other its arguments unmasked. */
const PARKED = `FROM durable_calls CROSS JOIN calls USING (position)
  WHERE NOT ended AND CASE WHEN admitted THEN holder NOT NULL ELSE secret_places IS NULL END`;
const OF_CALL = '(SELECT position FROM calls WHERE session_id = ? AND call_id = ?)';

type CallKey = { readonly sessionId: string; readonly callId: string };

/** A durable call as the last life of the host left it. */
export type ParkedCall = ReturnType<DurableTable['parked']>[number];

/** The `invocationId` of each call that a durable server would go on with. */
export const parkedIds = (db: Database): Set<string> =>
  new Set(db.all(idRow, `SELECT invocation_id ${PARKED}`).map((row) => row.invocation_id));

/** What it takes, besides a call's own row, to go on with it after a restart. The methods that write need a lane. */
export class DurableTable {
  constructor(
    private readonly db: Database,
    private readonly payloads: Payloads,
  ) {}

  /** At its start, and again if it goes to a provider's next life. */
  keep({ sessionId, callId }: CallKey, { target, caller, context, secrets }: RecordedCall): void {
    if (!target) return;
    const { db } = this;
    const { providerId, sessionId: providerSessionId } = target.connection;
    const digest = digestOf(target.info);
    if (!db.number('SELECT 1 FROM definitions WHERE digest = ?', digest))
      db.run('INSERT INTO definitions VALUES (?, ?)', digest, encode(target.info));
    // A call with a secret is never sent by a later life, and its `meta` may repeat that secret.
    const meta = context.meta && !secrets ? encode(context.meta) : undefined;
    const notes: z.input<typeof notesSchema> = {
      caller,
      cwd: context.cwd,
      meta,
      digest,
      providerId,
      providerSessionId,
    };
    const sql = `INSERT INTO durable_calls VALUES (${OF_CALL}, ?) ON CONFLICT DO UPDATE SET record = json_patch(record, excluded.record)`;
    db.run(sql, sessionId, callId, encode(notes));
  }

  /** Does nothing for a call that is not durable. */
  note({ sessionId, callId }: CallKey, notes: Pick<Notes, 'answerer' | 'form'>): void {
    const sql = `UPDATE durable_calls SET record = json_patch(record, ?) WHERE position = ${OF_CALL}`;
    this.db.run(sql, encode(notes), sessionId, callId);
  }

  forget({ sessionId, callId }: CallKey): void {
    this.db.run(`DELETE FROM durable_calls WHERE position = ${OF_CALL}`, sessionId, callId);
  }

  forgetUnusedDefinitions(): void {
    this.db.run(
      "DELETE FROM definitions WHERE digest NOT IN (SELECT record ->> 'digest' FROM durable_calls)",
    );
  }

  /** Oldest first. Large `args` are deferred. */
  parked() {
    const { db, payloads } = this;
    const definitions = new Map(
      db.all(definitionRow, 'SELECT * FROM definitions').map(({ digest, record }) => [digest, record]),
    );
    const columns =
      'position, invocation_id, admitted, holder, calls.record, durable_calls.record AS notes, args, args_payload, secret_places';
    return db.all(parkedRow, `SELECT ${columns} ${PARKED} ORDER BY position`).flatMap((row) => {
      const { position, notes } = row;
      const definition = definitions.get(notes.digest);
      if (!definition) return [];
      return {
        invocationId: row.invocation_id,
        summary: { ...row.record, position },
        args: payloads.read(z.unknown(), row.args, row.args_payload),
        secretPlaces: row.secret_places ?? undefined,
        /** Set if it was admitted. */
        holder: (row.admitted && row.holder) || undefined,
        notes,
        definition,
      };
    });
  }
}
