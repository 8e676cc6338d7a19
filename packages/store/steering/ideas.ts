import { NotFound, Refusal } from '#core/errors';
import type { IdeaView } from '#core/views/steering';
import type { Database } from '../database';
import { announce } from '../events';
import { Prisma } from '../generated/client';
import type { Store } from '../store';
import { readStudy } from '../studies/rows';
import { transition } from '../studies/transition';

const MOST_WAITING = 100;
const VIEW = { id: true, text: true, by: true, candidate: true } as const;

export function queueIdea(store: Store, studyId: string, text: string, by: string): Promise<IdeaView> {
  return transition(store, studyId, async ({ tx, study }) => {
    if (study.progress.stopReason || study.progress.done || study.comparison || study.status === 'failed')
      throw new Refusal('This study makes no more proposals. Extend or fork it, and queue the idea there.');
    if (study.spec.proposer.kind === 'parameters')
      throw new Refusal('This study tunes parameters by sampling, which reads no ideas.');
    if ((await tx.idea.count({ where: { studyId, candidate: null } })) >= MOST_WAITING)
      throw new Refusal(`${MOST_WAITING} ideas are waiting already.`);
    return tx.idea.create({ data: { studyId, text, by }, select: VIEW });
  });
}

export async function listIdeas(db: Database, studyId: string): Promise<IdeaView[]> {
  await readStudy(db, studyId);
  return db.idea.findMany({ where: { studyId }, select: VIEW, orderBy: { id: 'asc' } });
}

export async function withdrawIdea(db: Database, studyId: string, id: number): Promise<void> {
  const { count } = await db.idea.deleteMany({ where: { studyId, id, candidate: null } });
  if (count === 0) throw new NotFound('No such idea is waiting: a proposal may have taken it.');
  await announce(db, { kind: 'study', id: studyId });
}

/**
 * Defines `idea`, which has the text for a candidate's brief, if any. Only its `first` brief takes a new one:
 * a later attempt may replay a reply that was written without it.
 */
export function withIdea(studyId: string, candidate: number, first: boolean): Prisma.Sql {
  return Prisma.sql`WITH own AS (SELECT text FROM "Idea" WHERE "studyId" = ${studyId} AND candidate = ${candidate}),
    taken AS (
      UPDATE "Idea" SET candidate = ${candidate} WHERE ${first} AND NOT EXISTS (SELECT FROM own) AND id = (
        SELECT id FROM "Idea" WHERE "studyId" = ${studyId} AND candidate IS NULL
        ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
      RETURNING text),
    idea AS (SELECT text FROM own UNION ALL SELECT text FROM taken)`;
}
