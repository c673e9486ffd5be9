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
     verdict         TEXT NOT NULL,
     unblock         TEXT NOT NULL,
     unblocked       TEXT NOT NULL,
     reverted_at     TEXT,
     reverted_by     TEXT,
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
     workload       TEXT NOT NULL,
     site           TEXT NOT NULL,
     operator       TEXT,
     edits          TEXT NOT NULL,
     take_back      TEXT NOT NULL,
     probes_before  TEXT NOT NULL,
     probes_after   TEXT NOT NULL,
     state          TEXT NOT NULL,
     reach          TEXT NOT NULL,
     command        TEXT NOT NULL,
     generation     INTEGER NOT NULL,
     cause_before   TEXT,
     quiet_seconds  INTEGER NOT NULL,
     watch          TEXT NOT NULL,
     PRIMARY KEY (change_id, position)
   ) STRICT;
   CREATE INDEX steps_by_container ON steps (namespace, container);
   CREATE INDEX steps_by_site ON steps (site);

   CREATE TABLE logs (
     change_id TEXT NOT NULL REFERENCES changes (id),
     pod_uid   TEXT NOT NULL,
     pod       TEXT NOT NULL,
     at        INTEGER NOT NULL,
     text      TEXT NOT NULL,
     PRIMARY KEY (change_id, pod_uid)
   ) STRICT;`,

  `CREATE TABLE series (
     id              INTEGER PRIMARY KEY AUTOINCREMENT,
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     container       TEXT NOT NULL
   ) STRICT;
   CREATE INDEX series_by_container ON series (container);

   CREATE TABLE failures (
     series  INTEGER NOT NULL REFERENCES series (id),
     pod_uid TEXT NOT NULL,
     event   TEXT NOT NULL,
     total   INTEGER NOT NULL,
     added   INTEGER NOT NULL,
     probe   TEXT NOT NULL,
     kind    TEXT NOT NULL,
     since   INTEGER NOT NULL,
     at      INTEGER NOT NULL,
     PRIMARY KEY (pod_uid, event, total)
   ) STRICT;
   CREATE INDEX failures_by_series ON failures (series, at);

   CREATE TABLE terminations (
     series    INTEGER NOT NULL REFERENCES series (id),
     at        INTEGER NOT NULL,
     pod_uid   TEXT NOT NULL,
     pod       TEXT NOT NULL,
     lifetime  REAL,
     exit_code INTEGER NOT NULL,
     ended_by  TEXT NOT NULL,
     certain   INTEGER NOT NULL,
     PRIMARY KEY (series, at, pod_uid)
   ) STRICT;

   CREATE TABLE starts (
     series  INTEGER NOT NULL REFERENCES series (id),
     at      INTEGER NOT NULL,
     pod_uid TEXT NOT NULL,
     seconds REAL NOT NULL,
     PRIMARY KEY (series, at, pod_uid)
   ) STRICT;

   CREATE TABLE rollouts (
     series      INTEGER NOT NULL REFERENCES series (id),
     version_uid TEXT NOT NULL,
     sequence    INTEGER NOT NULL,
     at          INTEGER NOT NULL,
     label       TEXT NOT NULL,
     PRIMARY KEY (series, version_uid, sequence)
   ) STRICT;`,

  `CREATE TABLE batches (
     seq             INTEGER PRIMARY KEY AUTOINCREMENT,
     id              TEXT NOT NULL UNIQUE,
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     actor           TEXT NOT NULL,
     created_at      INTEGER NOT NULL,
     title           TEXT NOT NULL,
     state           TEXT NOT NULL,
     detail          TEXT,
     at_once         INTEGER NOT NULL,
     items           TEXT NOT NULL,
     skipped         TEXT NOT NULL,
     undo_actor      TEXT,
     idempotency_key TEXT,
     request_hash    TEXT,
     UNIQUE (actor, idempotency_key)
   ) STRICT;

   ALTER TABLE changes ADD COLUMN batch_id TEXT REFERENCES batches (id);
   ALTER TABLE changes ADD COLUMN batch_item INTEGER;
   CREATE INDEX changes_by_batch ON changes (batch_id);`,

  `ALTER TABLE changes ADD COLUMN identity TEXT NOT NULL DEFAULT 'null';
   ALTER TABLE changes ADD COLUMN also_reaches TEXT NOT NULL DEFAULT '[]';
   ALTER TABLE batches ADD COLUMN identity TEXT NOT NULL DEFAULT 'null';
   ALTER TABLE batches ADD COLUMN resume_actor TEXT;`,

  `ALTER TABLE changes ADD COLUMN context TEXT;
   ALTER TABLE batches ADD COLUMN context TEXT;`,

  `CREATE TABLE told (
     channel         TEXT NOT NULL,
     subject         TEXT NOT NULL,
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     seen_at         INTEGER NOT NULL
   ) STRICT;
   CREATE INDEX told_by_subject ON told (channel, subject);

   CREATE TABLE outbox (
     id         INTEGER PRIMARY KEY AUTOINCREMENT,
     channel    TEXT NOT NULL,
     text       TEXT NOT NULL,
     created_at INTEGER NOT NULL,
     attempts   INTEGER NOT NULL,
     due_at     INTEGER NOT NULL
   ) STRICT;`,

  `UPDATE changes
   SET verdict = json_set(verdict, '$.reason', NULL, '$.quote', NULL,
     '$.recovered', json('false'), '$.provisional', json('false'), '$.actions', json('[]'))
   WHERE verdict != 'null';`,

  `ALTER TABLE steps ADD COLUMN baseline TEXT NOT NULL DEFAULT 'null';`,

  // A file's object was told apart only where it was not the first of its name. Its UID, of 32 digits, names its file.
  `ALTER TABLE changes ADD COLUMN text_edits TEXT NOT NULL DEFAULT '[]';
   ALTER TABLE steps ADD COLUMN copy TEXT;
   ALTER TABLE steps ADD COLUMN file TEXT;

   UPDATE steps SET copy = uid
   WHERE length(uid) = 32 AND change_id IN (SELECT id FROM changes WHERE length(cluster_address) = 8);

   UPDATE series SET container = known.name || '#' || known.uid || '/' || known.container
   FROM (
     SELECT cluster_address AS address, container, min(workload ->> 'uid') AS uid, workload ->> 'copy' AS old,
       namespace || '/' || substr(workload ->> 'apiVersion', 1, instr(workload ->> 'apiVersion', '/') - 1)
         || '/' || (workload ->> 'kind') || '/' || (workload ->> 'name') AS name
     FROM steps JOIN changes ON change_id = id WHERE copy IS NOT NULL
     GROUP BY 1, 2, 4, 5 HAVING count(DISTINCT workload ->> 'uid') = 1
   ) AS known
   WHERE cluster_address = known.address
     AND series.container = known.name || coalesce('#' || known.old, '') || '/' || known.container;

   UPDATE steps SET workload = json_set(workload, '$.copy', workload ->> 'uid') WHERE copy IS NOT NULL;

   UPDATE batches SET items = (
     SELECT json_group_array(json_set(item.value, '$.target.copy', item.value ->> '$.target.uid', '$.edits', json((
       SELECT json_group_array(json_set(edit.value, '$.workload.copy', edit.value ->> '$.workload.uid') ORDER BY edit.key)
       FROM json_each(item.value, '$.edits') AS edit
     ))) ORDER BY item.key)
     FROM json_each(items) AS item
   )
   WHERE length(cluster_address) = 8;`,

  `CREATE TABLE retention (
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     days            INTEGER
   ) STRICT;
   INSERT INTO retention (cluster_uid, cluster_address)
   SELECT cluster_uid, cluster_address FROM series UNION SELECT cluster_uid, cluster_address FROM changes;

   CREATE TABLE watches (
     id              TEXT NOT NULL,
     namespace       TEXT NOT NULL,
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     since           INTEGER NOT NULL,
     until           INTEGER NOT NULL,
     PRIMARY KEY (namespace, id)
   ) STRICT;`,

  // These kubectl commands were stored with only the start of a secret masked.
  `UPDATE steps SET command = ''
   WHERE (command GLOB '*"command":*' OR command GLOB '*"path":"*[?]*=*') AND holds_secret(probes_after);`,

  // A step names its action, and keeps in `details` whatever only that action has. A health check has no container.
  `CREATE TABLE action_steps (
     change_id      TEXT NOT NULL REFERENCES changes (id),
     position       INTEGER NOT NULL,
     action         TEXT NOT NULL,
     state          TEXT NOT NULL,
     api_version    TEXT NOT NULL,
     kind           TEXT NOT NULL,
     namespace      TEXT NOT NULL,
     name           TEXT NOT NULL,
     uid            TEXT NOT NULL,
     copy           TEXT,
     file           TEXT,
     generation     INTEGER NOT NULL,
     destination_id TEXT NOT NULL,
     workload       TEXT,
     container      TEXT,
     edits          TEXT NOT NULL,
     details        TEXT NOT NULL,
     PRIMARY KEY (change_id, position)
   ) STRICT;

   INSERT INTO action_steps
   SELECT change_id, position, iif(is_check, 'health-check', 'probes'), state,
     api_version, kind, namespace, name, uid, copy, file, generation, site,
     iif(is_check, NULL, workload), iif(is_check, NULL, container),
     (SELECT json_group_array(json_set(json_remove(edit.value, '$.probe'),
        '$.part', edit.value ->> iif(is_check, '$.path[#-1]', '$.probe')) ORDER BY edit.key)
      FROM json_each(edits) AS edit),
     iif(is_check,
       json_object('reach', reach, 'command', command, 'takeBack', json(take_back)),
       json_object('reach', reach, 'command', command, 'takeBack', json(take_back), 'operator', operator,
         'before', json(probes_before), 'after', json(probes_after), 'causeBefore', cause_before,
         'baseline', json(baseline), 'quietSeconds', quiet_seconds, 'watch', json(watch)))
   FROM (SELECT *, api_version = 'compute.googleapis.com/v1' AND kind = 'HealthCheck' AS is_check FROM steps);

   DROP TABLE steps;
   ALTER TABLE action_steps RENAME TO steps;
   CREATE INDEX steps_by_container ON steps (namespace, container);
   CREATE INDEX steps_by_destination ON steps (destination_id);`,

  // Logs were saved when fewer forms of secret were known. History of an unknown retention is kept for the longest.
  `UPDATE logs SET text = mask_log(CAST(text AS BLOB));
   UPDATE retention SET days = 9999 WHERE days IS NULL;
   UPDATE batches SET items = (
     SELECT json_group_array(json_insert(item.value, '$.alsoReaches', json('[]')) ORDER BY item.key)
     FROM json_each(items) AS item
   );`,

  // The memory limit that an OOM kill came under, in bytes. A lifetime that grows with it shows a leak.
  `ALTER TABLE terminations ADD COLUMN oom_limit REAL;
   ALTER TABLE terminations ADD COLUMN oom_while_starting INTEGER;`,

  // What was seen of the pods of each ReplicaSet or ControllerRevision, for a rollback to go by.
  `CREATE TABLE revisions (
     version_uid TEXT PRIMARY KEY,
     series      INTEGER NOT NULL REFERENCES series (id),
     at          INTEGER NOT NULL,
     ready_since INTEGER,
     healthy_at  INTEGER,
     failed_at   INTEGER
   ) STRICT;`,

  `CREATE TABLE probe_tests (
     seq             INTEGER PRIMARY KEY AUTOINCREMENT,
     id              TEXT NOT NULL UNIQUE,
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     container       TEXT NOT NULL,
     build           TEXT NOT NULL,
     started_at      INTEGER NOT NULL,
     test            TEXT NOT NULL
   ) STRICT;`,

  // For commits: what a step's verdict rested on, what the user answered, which branch has a change, and what was pushed.
  `UPDATE steps SET details = json_insert(details, '$.diagnosis', NULL) WHERE container IS NOT NULL;

   CREATE TABLE git_answers (
     checkout TEXT NOT NULL,
     question TEXT NOT NULL,
     answer   TEXT NOT NULL,
     PRIMARY KEY (checkout, question)
   ) STRICT;

   CREATE TABLE git_changes (
     checkout  TEXT NOT NULL,
     change_id TEXT NOT NULL,
     branch    TEXT NOT NULL,
     PRIMARY KEY (checkout, change_id)
   ) STRICT;

   CREATE TABLE git_pushes (
     commit_id TEXT PRIMARY KEY,
     link      TEXT
   ) STRICT;`,

  // The routes of the probe tests that a stored verdict rests on. The earlier ones may rest on a test through the proxy.
  `UPDATE changes SET verdict = json_set(verdict, '$.testRoutes', json('["proxy"]')) WHERE verdict != 'null';
   UPDATE steps SET details = json_set(details, '$.causeTestRoutes', json('["proxy"]')) WHERE workload IS NOT NULL;
   ALTER TABLE batches ADD COLUMN test_routes TEXT NOT NULL DEFAULT '["proxy"]';`,

  // For tuning: what each pod ran with, which instance a failure was of, and when an app's timing says nothing of it.
  `CREATE TABLE setups (
     series  INTEGER NOT NULL REFERENCES series (id),
     pod_uid TEXT NOT NULL,
     since   INTEGER NOT NULL,
     at      INTEGER NOT NULL,
     setup   TEXT NOT NULL,
     PRIMARY KEY (series, pod_uid)
   ) STRICT;

   CREATE TABLE disturbances (
     series INTEGER NOT NULL REFERENCES series (id),
     since  INTEGER NOT NULL,
     at     INTEGER NOT NULL,
     PRIMARY KEY (series, since)
   ) STRICT;

   ALTER TABLE failures ADD COLUMN started_at INTEGER;
   ALTER TABLE failures ADD COLUMN errored INTEGER NOT NULL DEFAULT 0;`,

  // How long probes took, and the counters that the next reading of each kubelet is compared with.
  `CREATE TABLE latency (
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     container       TEXT NOT NULL,
     probe           TEXT NOT NULL,
     reader          TEXT NOT NULL,
     digest          TEXT NOT NULL,
     until           INTEGER NOT NULL,
     spans           TEXT NOT NULL
   ) STRICT;
   CREATE INDEX latency_by_container ON latency (container);

   CREATE TABLE kubelet_counters (
     cluster_uid     TEXT,
     cluster_address TEXT NOT NULL,
     node            TEXT NOT NULL,
     at              INTEGER NOT NULL,
     counters        TEXT NOT NULL
   ) STRICT;
   CREATE INDEX kubelet_counters_by_node ON kubelet_counters (node);`,
];
