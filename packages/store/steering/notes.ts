// What has and has not worked for a target. A note holds a hypothesis, and no score or result on held-out items.
import { NotFound, Refusal } from '#core/errors';
import { oneLine } from '#core/format';
import { scoreName } from '#core/study/objective';
import type { StudySpec } from '#core/study/study';
import { originOf } from '#core/tree/versions';
import type { NoteInput, NoteView } from '#core/views/steering';
import type { Database, Transaction } from '../database';
import { Prisma } from '../generated/client';
import { lockName } from '../locks';
import { readStudy, refuseImported, type StudyRow } from '../studies/rows';
import { targetKey } from './target';

/** Of each kind, worked and not. */
const FROM_A_STUDY = 8;
/** For a target: of Belay's notes, and of people's. */
const MOST_NOTES = 40;

const SHOWN = { text: { not: '' } };

function dealOf({ dataset }: StudySpec): string | null {
  if (!dataset) return null;
  const keys = ['column', 'fit', 'validation', 'test'];
  return JSON.stringify([dataset.name, dataset.seed ?? 0, dataset.split], keys);
}

/** Writes a finished study's notes anew, but for those that a person has edited or deleted. */
export async function learnFrom(tx: Transaction, { id: studyId, spec, progress }: StudyRow): Promise<void> {
  if (spec.proposer.kind === 'parameters') return;
  const target = targetKey(spec.target);
  async function notesOn(
    worked: boolean,
    where: Prisma.CandidateWhereInput,
  ): Promise<Prisma.TargetNoteCreateManyInput[]> {
    const rows = await tx.candidate.findMany({
      where: { studyId, number: { gt: 0 }, ...where },
      select: { number: true, hypothesis: true },
      orderBy: { number: 'desc' },
      take: FROM_A_STUDY,
    });
    return rows.reverse().map(({ number, hypothesis }) => ({
      ...{ target, studyId, worked, candidate: number, deal: dealOf(spec) },
      text: `${oneLine(hypothesis, 250)} (for ${scoreName(spec.objective)})`,
    }));
  }
  const patch = progress.patch.map(originOf);
  const failed = {
    NOT: { number: { in: patch } },
    OR: [{ verdict: 'discard', score: { not: null } }, { decision: 'reject' }],
  } satisfies Prisma.CandidateWhereInput;
  const data = [...(await notesOn(true, { number: { in: patch } })), ...(await notesOn(false, failed))];
  await lockName(tx, `notes ${target}`);
  await tx.targetNote.deleteMany({ where: { studyId, by: null } });
  await tx.targetNote.createMany({ data, skipDuplicates: true });
  await tx.$executeRaw`DELETE FROM "TargetNote" WHERE id IN (
    SELECT id FROM "TargetNote" WHERE target = ${target} AND by IS NULL ORDER BY id DESC OFFSET ${MOST_NOTES})`;
}

/** For a brief: people's notes first, then the newest. */
export function notesFor({ id, spec }: StudyRow): Prisma.Sql {
  return Prisma.sql`SELECT worked, text FROM "TargetNote"
    WHERE target = ${targetKey(spec.target)} AND text <> '' AND "studyId" IS DISTINCT FROM ${id}
      AND (deal IS NULL OR deal = ${dealOf(spec)})
    ORDER BY by IS NULL, id DESC LIMIT ${MOST_NOTES}`;
}

async function targetOf(db: Database, studyId: string): Promise<string> {
  const study = await readStudy(db, studyId);
  refuseImported(study, 'target');
  return targetKey(study.spec.target);
}

export async function listNotes(db: Database, studyId: string): Promise<NoteView[]> {
  return db.targetNote.findMany({
    where: { target: await targetOf(db, studyId), ...SHOWN },
    select: { id: true, worked: true, text: true, by: true, studyId: true },
    orderBy: { id: 'desc' },
  });
}

export async function addNote(
  db: Database,
  studyId: string,
  note: NoteInput & { by: string },
): Promise<void> {
  const target = await targetOf(db, studyId);
  if ((await db.targetNote.count({ where: { target, by: { not: null }, ...SHOWN } })) >= MOST_NOTES)
    throw new Refusal(`A target keeps ${MOST_NOTES} notes by people. Delete one first.`);
  await db.targetNote.createMany({ data: { target, ...note } });
}

/** Empty text deletes it. */
export async function editNote(
  db: Database,
  studyId: string,
  id: number,
  data: Partial<NoteInput> & { by: string },
): Promise<void> {
  const where = { id, target: await targetOf(db, studyId), ...SHOWN };
  if ((await db.targetNote.updateMany({ where, data })).count === 0)
    throw new NotFound(`This study's target has no note ${id}.`);
}
