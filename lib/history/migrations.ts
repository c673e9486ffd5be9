/**
 * The schema, as the steps that build it. SQLite's user_version counts how many a file has had.
 * A released step is never edited: files that people have depend on it.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE changes (
     seq             INTEGER PRIMARY KEY AUTOINCREMENT,
     id              TEXT NOT NULL UNIQUE,
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     actor           TEXT NOT NULL,
     created_at      INTEGER NOT NULL,
     state           TEXT NOT NULL,
     detail          TEXT,
     risks           TEXT NOT NULL,
     warnings        TEXT NOT NULL,
     idempotency_key TEXT,
     request_hash    TEXT,
     undoes          TEXT REFERENCES changes (id),
     undone_by       TEXT REFERENCES changes (id),
     UNIQUE (actor, idempotency_key)
   ) STRICT;
   CREATE INDEX changes_by_state ON changes (state);

   CREATE TABLE steps (
     change_id      TEXT NOT NULL REFERENCES changes (id),
     position       INTEGER NOT NULL,
     api_version    TEXT NOT NULL,
     kind           TEXT NOT NULL,
     namespace      TEXT NOT NULL,
     name           TEXT NOT NULL,
     uid            TEXT NOT NULL,
     container      TEXT NOT NULL,
     probes_before  TEXT NOT NULL,
     probes_after   TEXT NOT NULL,
     state          TEXT NOT NULL,
     reach          TEXT NOT NULL,
     command        TEXT NOT NULL,
     generation     INTEGER NOT NULL,
     was_troubled   INTEGER NOT NULL,
     quiet_seconds  INTEGER NOT NULL,
     watching_since INTEGER,
     PRIMARY KEY (change_id, position)
   ) STRICT;
   CREATE INDEX steps_by_container ON steps (namespace, name, container);`,
];
