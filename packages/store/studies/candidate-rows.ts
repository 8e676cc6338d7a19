// Candidates as lists show them, and their trees.
import { LRUCache } from 'lru-cache';
import { NotFound } from '#core/errors';
import type { Changes } from '#core/search/types';
import type { CandidateRow } from '#core/views/candidate';
import { withChanges } from '#core/views/changes';
import type { Database } from '../database';
import { Prisma } from '../generated/client';
import { jsonRows } from '../json-rows';
import type { StudyRow } from './rows';

/** In order of number. `where` is a condition on "Candidate". */
export function readRows(db: Database, studyId: string, where: Prisma.Sql): Promise<CandidateRow[]> {
  return jsonRows(
    db,
    Prisma.sql`SELECT number, hypothesis, verdict, reason, score, provisional, blocked, flags, added, removed,
        pricing, decision, selection, "programVersion",
        to_char("createdAt" AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.MS"Z"') AS "createdAt"
      FROM "Candidate" WHERE "studyId" = ${studyId} AND ${where} ORDER BY number`,
  );
}

/** Those that changed after a revision of their study, the baseline included. */
export function changedRows(db: Database, studyId: string, since: number): Promise<CandidateRow[]> {
  return readRows(db, studyId, Prisma.sql`revision > ${since} AND number >= 0`);
}

type Known = { revision: number; rows: CandidateRow[] };

/** The studies that were read in the last minute, by id. */
const known = new LRUCache<string, Known>({
  maxSize: 50_000,
  sizeCalculation: ({ rows }) => rows.length + 1,
  ttl: 60_000,
  ttlAutopurge: true,
});

/**
 * All of a study's candidates from the baseline on, no older than `study`. Each change of one raises the
 * study's revision, so a second call reads only what has changed since the first.
 */
export async function allRows(db: Database, { id, revision }: StudyRow): Promise<CandidateRow[]> {
  const before = known.get(id, { updateAgeOnGet: true }) ?? { revision: 0, rows: [] };
  if (before.revision >= revision) return before.rows;
  const rows = withChanges(before.rows, await changedRows(db, id, before.revision));
  known.set(id, { revision, rows });
  return rows;
}

export function noSuchCandidate(studyId: string, number: number): NotFound {
  return new NotFound(`Study ${studyId} has no candidate ${number}.`);
}

/** The changes of a candidate's tree: its parent's, then its own. */
export async function candidateTree(db: Database, studyId: string, number: number): Promise<Changes> {
  const candidate = await db.candidate.findFirst({ where: { studyId, number }, select: { parent: true } });
  if (!candidate) throw noSuchCandidate(studyId, number);
  return number === 0 ? [] : [...candidate.parent, number];
}
