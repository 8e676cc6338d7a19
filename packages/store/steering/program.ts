import type { ProgramVersion } from '#core/views/steering';
import type { Database } from '../database';
import { readStudy } from '../studies/rows';
import type { Turn } from '../studies/turn';

/** Call it before the spec takes the new text. */
export async function versionProgram({ tx, study, set }: Turn, text: string, by: string): Promise<void> {
  const { id: studyId, programVersion: version, createdAt } = study;
  const before = study.spec.program?.text ?? '';
  if (text === before) return;
  await tx.programVersion.createMany({
    data: [
      { studyId, version, text: before, createdAt },
      { studyId, version: version + 1, text, by },
    ],
    skipDuplicates: true,
  });
  set({ programVersion: version + 1 });
}

/** Newest first. */
export async function programVersions(db: Database, studyId: string): Promise<ProgramVersion[]> {
  const { spec, createdAt } = await readStudy(db, studyId);
  const rows = await db.programVersion.findMany({
    where: { studyId },
    omit: { studyId: true },
    orderBy: { version: 'desc' },
  });
  const first = { version: 1, text: spec.program?.text ?? '', by: null, createdAt };
  return (rows.length > 0 ? rows : [first]).map((row) => ({
    ...row,
    createdAt: row.createdAt.toISOString(),
  }));
}
