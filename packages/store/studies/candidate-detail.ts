import type { Metrics } from '#core/study/objective';
import { originOf } from '#core/tree/versions';
import type { CandidateDetail, Selection } from '#core/views/candidate';
import type { Database } from '../database';
import { Prisma } from '../generated/client';
import { noSuchCandidate, readRows } from './candidate-rows';
import { candidatesInPatch } from './reviews';
import { readStudy } from './rows';

const MEASUREMENTS_SHOWN = 50;

export async function candidateDetail(
  db: Database,
  studyId: string,
  number: number,
): Promise<CandidateDetail> {
  const study = await readStudy(db, studyId);
  const [[row], found] = await Promise.all([
    readRows(db, studyId, Prisma.sql`number = ${number}`),
    db.candidate.findFirst({
      where: { studyId, number },
      select: {
        parent: true,
        diff: true,
        metrics: true,
        brief: true,
        reply: true,
        reviews: { orderBy: { id: 'asc' } },
      },
    }),
  ]);
  if (!row || !found) throw noSuchCandidate(studyId, number);
  const { parent: lineage, diff, metrics, brief, reply, reviews } = found;
  const { selection } = row;
  const [version, parent, measurements] = await Promise.all([
    selection &&
      db.candidate.findFirst({ where: { studyId, number: selection.version }, select: { diff: true } }),
    db.candidate.findFirst({
      where: { studyId, number: originOf(lineage.at(-1) ?? 0) },
      select: { number: true, score: true, metrics: true },
    }),
    db.measurement.findMany({
      where: { studyId, candidate: number },
      orderBy: { id: 'asc' },
      take: MEASUREMENTS_SHOWN,
    }),
  ]);
  return {
    ...row,
    inPatch: candidatesInPatch(study).includes(number),
    diff,
    selectionDiff: version?.diff ?? null,
    metrics: metrics as Metrics,
    parent: number === 0 ? null : (parent as CandidateDetail['parent']),
    brief,
    reply,
    measurements: measurements.map(({ id, source, run, phase, split, seed, metrics, failure, log, ms }) => ({
      ...{ id, source, phase, split, seed, failure, log, ms },
      isCheck: run === null,
      metrics: metrics as Metrics,
    })),
    reviews: reviews.map(({ decision, selection, comment, by, createdAt }) => ({
      selection: selection as Selection | null,
      ...{ decision, comment, by },
      createdAt: createdAt.toISOString(),
    })),
  };
}
