// Rows that a long study would have written, made from its real ones.
import { withClient } from '#store/database';
import type { Seeded } from './seed';

const RESULTS_EACH = 100;
const CANDIDATES_OF_OTHERS = 200;

/** A copy of the row `source` of a table, with some columns replaced. */
const copy = (table: string, replaced: string): string =>
  `INSERT INTO "${table}" SELECT copied.* FROM source,
    jsonb_populate_record(source.row, jsonb_build_object(${replaced})) copied`;

/** Discards of the best so far, and one crash in twenty, numbered from $2 to $3. */
const CANDIDATES = `WITH source AS (
    SELECT real AS row, n, md5(n::text) AS hash, n % 20 = 0 AS crashed, study.progress
    FROM "Candidate" real JOIN "Study" study ON id = "studyId", generate_series($2::int, $3) n
    WHERE id = $1 AND number = $2 - 2)
  ${copy(
    'Candidate',
    `'number', n, 'parent', progress->'patch', 'treeHash', hash || hash, 'reply', repeat(hash || ' ', 30),
    'hypothesis', 'Reword the rule for topic' || n % 97 || ', so that tickets which mention ' || hash || ' reach the right desk',
    'verdict', CASE WHEN crashed THEN 'crash' ELSE 'discard' END, 'provisional', NOT crashed,
    'score', CASE WHEN NOT crashed THEN (source.row).score - random() * random() / 2 END,
    'reason', CASE WHEN crashed THEN 'Crashed: the task exited with status 1.' ELSE
      'Discarded: it fixed ' || n % 7 || ' and broke ' || 7 + n % 11 || ' of 100 fit items, so it is no better than the best.' END,
    'createdAt', now() + n * interval '1 millisecond'`,
  )}`;

const MEASUREMENTS = `WITH source AS (
    SELECT real AS row, candidate.number, candidate.parent, candidate."treeHash" AS hash, nth
    FROM "Measurement" real, "Candidate" candidate, generate_series(0, 1) nth
    WHERE real.id = (SELECT max(id) FROM "Measurement" WHERE "studyId" = $1)
      AND candidate."studyId" = $1 AND candidate.number >= $2)
  ${copy(
    'Measurement',
    `'id', nextval('"Measurement_id_seq"'), 'step', -number, 'run', nth, 'candidate', number, 'split', 'fit',
    'tree', parent || number, 'treeHash', hash`,
  )}`;

/** Each also holds a judge's opinion, which is what makes a result large. */
const RESULTS = `INSERT INTO "ItemResult"
    ("studyId", step, run, "treeHash", split, position, score, passed, metrics, grades, shown)
  SELECT $1, -number, 0, "treeHash", 'fit', position, passed::int, passed, jsonb_build_object('accuracy', passed::int),
    format('[{"metric": "accuracy", "value": %s, "passed": %s, "labels": ["topic%s", "topic%s"]},
      {"metric": "polite", "value": 1, "passed": true, "opinions": [{"question": "Is the reply polite?",
        "options": ["yes", "no"], "verdict": "yes", "subject": "%s", "sample": "%s",
        "reasoning": "It names a desk, keeps to the point, and says nothing that a customer would take amiss."}]}]',
      passed::int, passed::text, position % 20, (position + (NOT passed)::int) % 20, md5(position || passed::text), number)::jsonb,
    jsonb_build_object('output', 'topic' || (position + (NOT passed)::int) % 20)
  FROM "Candidate", generate_series(1, ${RESULTS_EACH}) nth,
    LATERAL (SELECT (number * 37 + nth) % (SELECT cardinality(fit) FROM "StudyDataset" WHERE "studyId" = $1) AS position,
      (number + nth) % 4 > 0 AS passed) item
  WHERE "studyId" = $1 AND number >= $2`;

const OTHER_STUDIES = `WITH source AS (
    SELECT real AS row, n FROM "Study" real, generate_series(2, $2::int) n WHERE id = $1)
  ${copy(
    'Study',
    `'id', 'other' || n, 'name', 'Earlier study ' || n, 'status', 'finished', 'proposals', ${CANDIDATES_OF_OTHERS},
    'createdAt', now() - n * interval '1 hour', 'progress', (source.row).progress::jsonb || '{"done": true, "stopReason": "stall",
      "final": {"baseline": 0, "score": 0.5, "gain": 0.5, "interval": [0.4, 0.6], "confirmed": true, "basis": "the test split"}}'`,
  )}`;

const THEIR_CANDIDATES = `WITH source AS (
    SELECT real AS row, study.id FROM "Candidate" real, "Study" study
    WHERE "studyId" = $1 AND number <= ${CANDIDATES_OF_OTHERS} AND study.id <> $1)
  ${copy('Candidate', `'studyId', source.id`)}`;

/** The candidate `awaited` is yet to come, and the search numbers those after it from the end of the padding. */
export function pad({ cluster, id, size }: Seeded, awaited: number): Promise<void> {
  return withClient(cluster.databaseUrl(), async (client) => {
    await client.query(CANDIDATES, [id, awaited + 1, size.candidates]);
    for (const sql of [MEASUREMENTS, RESULTS]) await client.query(sql, [id, awaited + 1]);
    await client.query(
      `UPDATE "Study" SET proposals = $2::int - 1, search = jsonb_set(search::jsonb, '{proposed}', to_jsonb($2::int))::json
        WHERE id = $1`,
      [id, size.candidates],
    );
    await client.query(OTHER_STUDIES, [id, size.studies]);
    await client.query(THEIR_CANDIDATES, [id]);
    // As autovacuum would have done over the night that such a study takes.
    await client.query('VACUUM ANALYZE');
    await client.query('CHECKPOINT');
  });
}
