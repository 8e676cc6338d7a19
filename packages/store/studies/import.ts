// Another tool's log, kept as a finished study.
import { count, figure, head } from '#core/format';
import { bestOf, type Segment } from '#core/formats/history';
import type { StudySpec } from '#core/study/study';
import { type Database, json, type Transaction } from '../database';
import { batches } from '../datasets/rows';
import { announce } from '../events';
import { insertion } from '../sql';
import { NOT_STARTED, newStudyId } from './control';

const GOAL_SOURCES = { log: 'as the log says', option: 'as was asked', keeps: 'going by its keeps' };

async function storeSegment(tx: Transaction, file: string, segment: Segment): Promise<string> {
  const { metric, goal, baseline, rows } = segment;
  const id = newStudyId();
  const name = head(segment.name || `${file}: ${metric}`, 200);
  // Nothing ever runs this definition; it carries the objective.
  const spec: StudySpec = {
    name,
    target: { edit: [] },
    proposer: { kind: 'external' },
    evaluators: [],
    objective: { metric, goal },
  };
  const message = `Unverified history from ${file}: Belay measured none of it. It logs ${count(rows.length, 'experiment')} to ${goal} ${metric} (${GOAL_SOURCES[segment.goalFrom]}), from ${figure(baseline.score, 6)} to a best keep of ${figure(bestOf(segment).score, 6)}.`;
  await tx.study.createMany({
    data: {
      ...{ id, name, status: 'finished', imported: true, revision: 1, proposals: rows.length },
      spec: json(spec),
      progress: { ...NOT_STARTED, phase: 'climb', done: true, baseline: baseline.score },
      notes: [{ kind: 'imported', message }],
    },
  });
  let kept = 0;
  const candidates = [baseline, ...rows].map((row, number) => {
    const parent = kept > 0 ? [kept] : [];
    if (row.status === 'keep') kept = number;
    return {
      ...{ studyId: id, number, parent, change: [], revision: 1 },
      hypothesis: row.description || 'No description',
      verdict: number === 0 ? null : row.status,
      reason: `Logged as ${row.status}; not verified.`,
      score: row.score,
      metrics: row.score === null ? row.metrics : { ...row.metrics, [metric]: row.score },
      // The whole row, from which an export writes the log again.
      reply: JSON.stringify(row, null, 2),
    };
  });
  for (const batch of batches(candidates)) await tx.$executeRaw(insertion('Candidate', batch));
  await announce(tx, { kind: 'study', id });
  return id;
}

/** One study for each segment, in the log's order; all are stored, or none. */
export function importHistory(db: Database, file: string, segments: Segment[]): Promise<string[]> {
  return db.$transaction(async (tx) => {
    const ids = [];
    for (const segment of segments) ids.push(await storeSegment(tx, file, segment));
    return ids;
  });
}
