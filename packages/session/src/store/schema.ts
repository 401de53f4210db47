/** Marks a SQLite file as ours: "capb". */
export const APPLICATION_ID = 0x63617062;
export const SCHEMA_VERSION = 1;

// Every `record`, `data`, `args` and `result` is JSON, with bytes spelt as on the JSON wire.
export const SCHEMA = `
CREATE TABLE sessions (
  id TEXT PRIMARY KEY,
  record TEXT NOT NULL,
  last_event_id INTEGER NOT NULL DEFAULT 0,
  trimmed_to INTEGER NOT NULL DEFAULT 0,
  log_bytes INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE events (
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  id INTEGER NOT NULL,
  bytes INTEGER NOT NULL,
  data TEXT NOT NULL,
  PRIMARY KEY (session_id, id)
) STRICT;

CREATE TABLE calls (
  position INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  call_id TEXT NOT NULL,
  turn_id TEXT,
  admitted INTEGER NOT NULL DEFAULT 0,
  ended INTEGER NOT NULL DEFAULT 0,
  record TEXT NOT NULL,
  args TEXT NOT NULL,
  result TEXT,
  UNIQUE (session_id, call_id)
) STRICT;
CREATE INDEX calls_by_turn ON calls (session_id, turn_id);
CREATE INDEX running_calls ON calls (position) WHERE NOT ended;

CREATE TABLE turns (
  position INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  turn_id TEXT NOT NULL,
  ended INTEGER NOT NULL,
  record TEXT NOT NULL,
  UNIQUE (session_id, turn_id)
) STRICT;
CREATE INDEX running_turns ON turns (session_id) WHERE NOT ended;

-- What the running turn has said. It is kept apart from the log, which may be trimmed meanwhile.
CREATE TABLE chunks (
  position INTEGER PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  record TEXT NOT NULL
) STRICT;
CREATE INDEX chunks_by_session ON chunks (session_id);

-- Forms and permission requests, each as the event that raised it and the event that resolved it.
CREATE TABLE prompts (
  id TEXT PRIMARY KEY,
  session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
  event_id INTEGER NOT NULL,
  record TEXT NOT NULL,
  resolution TEXT
) STRICT;
CREATE INDEX prompts_by_session ON prompts (session_id);
CREATE INDEX pending_prompts ON prompts (session_id, event_id) WHERE resolution IS NULL;

CREATE TABLE grants (id TEXT PRIMARY KEY, record TEXT NOT NULL) STRICT;

CREATE TABLE audit (id INTEGER PRIMARY KEY, session_id TEXT, record TEXT NOT NULL) STRICT;
CREATE INDEX audit_by_session ON audit (session_id);
`;
