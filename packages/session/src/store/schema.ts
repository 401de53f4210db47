/** Marks a SQLite file as ours: "capb". */
export const APPLICATION_ID = 0x63617062;
export const SCHEMA_VERSION = 2;

/** The columns that hold JSON, with bytes spelt as on the JSON wire. Version 1 has the same. */
export const JSON_COLUMNS = {
  sessions: ['record'],
  events: ['data'],
  calls: ['record', 'args', 'result'],
  turns: ['record'],
  chunks: ['record'],
  prompts: ['record', 'resolution'],
  grants: ['record'],
  audit: ['record'],
};

/** Those that version 1 lacks. */
export const LATER_JSON_COLUMNS = { audit: ['args'], undecided: ['record', 'args'] };

/** Keeps `payloads.uses` equal to the number of rows that point to each payload. */
function countUses(table: string, column: string): string {
  const add = `UPDATE payloads SET uses = uses + 1 WHERE id = NEW.${column};`;
  const take = `UPDATE payloads SET uses = uses - 1 WHERE id = OLD.${column};`;
  const trigger = `CREATE TRIGGER ${table}_${column}`;
  return `
${trigger}_added AFTER INSERT ON ${table} WHEN NEW.${column} NOT NULL BEGIN ${add} END;
${trigger}_changed AFTER UPDATE OF ${column} ON ${table} WHEN NEW.${column} IS NOT OLD.${column} BEGIN ${add} ${take} END;
${trigger}_removed AFTER DELETE ON ${table} WHEN OLD.${column} NOT NULL BEGIN ${take} END;`;
}

// A value that is not small is left out of its row's JSON. It is stored once, as a payload, for all rows that have it.
export const SCHEMA = `
-- AUTOINCREMENT, so that a reader's id can never come to mean another payload.
CREATE TABLE payloads (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  field TEXT NOT NULL,
  bytes INTEGER NOT NULL DEFAULT 0,
  json_bytes INTEGER NOT NULL DEFAULT 0,
  pieces INTEGER NOT NULL DEFAULT 0,
  uses INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX unused_payloads ON payloads (id) WHERE uses = 0;

CREATE TABLE pieces (
  payload INTEGER NOT NULL,
  place INTEGER NOT NULL,
  crc INTEGER NOT NULL,
  data BLOB NOT NULL,
  PRIMARY KEY (payload, place)
) STRICT;

-- Event ids go on from base_event_id, which is 0 unless an earlier session had the same id.
CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  record TEXT NOT NULL,
  base_event_id INTEGER NOT NULL DEFAULT 0,
  last_event_id INTEGER NOT NULL DEFAULT 0,
  trimmed_to INTEGER NOT NULL DEFAULT 0,
  log_bytes INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE deleted_sessions (
  position INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  last_event_id INTEGER NOT NULL
) STRICT;

-- The sessions that end with their client. Those that have ended are in the order that they did so.
CREATE TABLE guests (
  place INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL UNIQUE REFERENCES sessions ON DELETE CASCADE,
  has_left INTEGER NOT NULL
) STRICT;

CREATE TABLE events (
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  id INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  data TEXT NOT NULL,
  payload INTEGER,
  PRIMARY KEY (session_id, id)
) STRICT;
${countUses('events', 'payload')}

-- credential is a digest of its provider's. Once its arguments and result have been dropped,
-- a call has only args_digest to know a repeat by. owner is its session's, copied so that one person's calls can be paged.
-- Neither args nor args_digest has its secrets: secret_places says where they were.
-- holder names the provider's instance that was given its admission, if that holds calls. A call is in_doubt while
-- its outcome is unknown and not reconciled. Its result is then free to hold what reconciles it.
CREATE TABLE calls (
  position INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  call_id TEXT NOT NULL,
  turn_id TEXT,
  admitted INTEGER NOT NULL DEFAULT 0,
  ended INTEGER NOT NULL DEFAULT 0,
  record TEXT NOT NULL,
  credential TEXT,
  args TEXT,
  args_payload INTEGER,
  args_digest TEXT,
  result TEXT,
  result_payload INTEGER,
  owner TEXT,
  secret_places TEXT,
  invocation_id TEXT,
  holder TEXT,
  in_doubt INTEGER NOT NULL DEFAULT 0,
  UNIQUE (session_id, call_id)
) STRICT;
CREATE INDEX calls_in_doubt ON calls (invocation_id) WHERE in_doubt;
CREATE INDEX calls_by_owner ON calls (owner) WHERE owner NOT NULL;
CREATE INDEX listed_tasks ON calls (owner) WHERE call_id GLOB 'task-*';
CREATE INDEX calls_by_turn ON calls (session_id, turn_id) WHERE turn_id NOT NULL;
CREATE INDEX running_calls ON calls (session_id, position) WHERE NOT ended;
${countUses('calls', 'args_payload')}
${countUses('calls', 'result_payload')}

-- What else it takes to go on with a durable call, until that ends.
CREATE TABLE durable_calls (
  position INTEGER PRIMARY KEY REFERENCES calls ON DELETE CASCADE,
  record TEXT NOT NULL
) STRICT;
CREATE TABLE definitions (digest TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

-- The calls that have ended and still have their arguments and result, in the order that they ended.
CREATE TABLE retained (
  place INTEGER PRIMARY KEY,
  position INTEGER NOT NULL UNIQUE REFERENCES calls ON DELETE CASCADE,
  ended_at REAL NOT NULL,
  event_id INTEGER NOT NULL,
  bytes INTEGER NOT NULL
) STRICT;
CREATE TABLE retained_total (bytes INTEGER NOT NULL) STRICT;
INSERT INTO retained_total VALUES (0);
CREATE TRIGGER retained_added AFTER INSERT ON retained BEGIN UPDATE retained_total SET bytes = bytes + NEW.bytes; END;
CREATE TRIGGER retained_removed AFTER DELETE ON retained BEGIN UPDATE retained_total SET bytes = bytes - OLD.bytes; END;

-- A turn that was cancelled before its prompt came has not started.
CREATE TABLE turns (
  position INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  turn_id TEXT NOT NULL,
  started INTEGER NOT NULL,
  ended INTEGER NOT NULL,
  record TEXT NOT NULL,
  payload INTEGER,
  UNIQUE (session_id, turn_id)
) STRICT;
CREATE INDEX started_turns ON turns (session_id, position) WHERE started;
CREATE INDEX running_turns ON turns (session_id) WHERE NOT ended;
${countUses('turns', 'payload')}

-- What a turn has said. It is kept apart from the log, which may be trimmed.
CREATE TABLE chunks (
  position INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  turn_id TEXT NOT NULL,
  record TEXT NOT NULL,
  payload INTEGER
) STRICT;
CREATE INDEX chunks_by_turn ON chunks (session_id, turn_id);
${countUses('chunks', 'payload')}

-- Forms and permission requests, each as the event that raised it and the event that resolved it.
CREATE TABLE prompts (
  id TEXT PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  call_id TEXT NOT NULL,
  event_id INTEGER NOT NULL,
  record TEXT NOT NULL,
  payload INTEGER,
  resolution TEXT,
  resolution_payload INTEGER
) STRICT;
CREATE INDEX prompts_by_call ON prompts (session_id, call_id);
CREATE INDEX pending_prompts ON prompts (session_id, event_id) WHERE resolution IS NULL;
${countUses('prompts', 'payload')}
${countUses('prompts', 'resolution_payload')}

CREATE TABLE grants (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

-- An entry is open until it has its outcome. position is its call's, if a session keeps that. bytes is the size of
-- args_payload once it counts toward maxAuditBytes. A revocation, or an entry of version 1, has no invocation_id.
CREATE TABLE audit (
  id INTEGER PRIMARY KEY,
  session_id TEXT,
  record TEXT NOT NULL,
  invocation_id TEXT,
  is_open INTEGER NOT NULL DEFAULT 0,
  bytes INTEGER NOT NULL DEFAULT 0,
  position INTEGER,
  args_payload INTEGER,
  args TEXT
) STRICT;
CREATE INDEX audit_by_session ON audit (session_id);
CREATE INDEX audit_by_call ON audit (invocation_id);
CREATE INDEX large_audit ON audit (id) WHERE bytes > 0;
${countUses('audit', 'args_payload')}
CREATE TABLE audit_total (bytes INTEGER NOT NULL) STRICT;
INSERT INTO audit_total VALUES (0);
CREATE TRIGGER audit_weighed AFTER UPDATE OF bytes ON audit WHEN NEW.bytes != OLD.bytes
  BEGIN UPDATE audit_total SET bytes = bytes + NEW.bytes - OLD.bytes; END;
CREATE TRIGGER audit_removed AFTER DELETE ON audit WHEN OLD.bytes > 0
  BEGIN UPDATE audit_total SET bytes = bytes - OLD.bytes; END;

-- The entry that each call is to have if the host stops before it is decided.
CREATE TABLE undecided (
  invocation_id TEXT PRIMARY KEY,
  record TEXT NOT NULL,
  position INTEGER,
  args_payload INTEGER,
  args TEXT
) STRICT;
${countUses('undecided', 'args_payload')}
`;
