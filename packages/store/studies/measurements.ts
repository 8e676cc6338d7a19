import type { Metrics } from '#core/study/objective';
import type { Database } from '../database';
import type { Measurement, Prisma } from '../generated/client';
import { insertion } from '../sql';
import type { Claim } from './steps';

export type NewMeasurement = Omit<Prisma.MeasurementCreateManyInput, 'studyId' | 'step' | 'attempt'>;

export async function recordMeasurement(
  db: Database,
  claim: Claim,
  measurement: NewMeasurement,
): Promise<void> {
  const { studyId, number: step, attempt } = claim;
  await db.$direct(insertion('Measurement', [{ ...measurement, studyId, step, attempt }]));
}

export type StoredMeasurement = Omit<Measurement, 'metrics'> & { metrics: Metrics };

/** What earlier attempts at this step measured before they were cut short. */
export async function earlierMeasurements(db: Database, claim: Claim): Promise<StoredMeasurement[]> {
  if (claim.attempt === 1) return [];
  const rows = await db.measurement.findMany({ where: { studyId: claim.studyId, step: claim.number } });
  return rows as StoredMeasurement[];
}

/** What the evaluators printed in a candidate's first run. */
export async function firstLogs(
  db: Database,
  studyId: string,
  candidate: number,
  evaluators: number,
): Promise<string> {
  const rows = await db.measurement.findMany({
    where: { studyId, candidate, run: { not: null }, failure: null },
    orderBy: { id: 'asc' },
    take: evaluators,
    select: { log: true },
  });
  return rows.map(({ log }) => log).join('\n');
}
