import type { Metrics } from '#core/study/objective';
import type { Database } from '../database';
import type { Measurement, Prisma } from '../generated/client';
import { insertion, NO_FLUSH, prepared } from '../sql';
import type { Claim } from './steps';

export type NewMeasurement = Omit<Prisma.MeasurementCreateManyInput, 'studyId' | 'step' | 'attempt'>;

/** It is on disk by the time that its step ends, which is when it is first used. */
export async function recordMeasurement(
  db: Database,
  claim: Claim,
  measurement: NewMeasurement,
): Promise<void> {
  const { studyId, number: step, attempt } = claim;
  const adding = insertion('Measurement', [{ ...measurement, studyId, step, attempt }]);
  await db.$direct(prepared`WITH added AS (${adding}) SELECT ${NO_FLUSH}`);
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
  const rows = await db.$direct<{ log: string }>(prepared`
    WITH own AS MATERIALIZED (SELECT id, log FROM "Measurement"
      WHERE "studyId" = ${studyId} AND candidate = ${candidate} AND run IS NOT NULL AND failure IS NULL)
    SELECT log FROM own ORDER BY id LIMIT ${evaluators}`);
  return rows.map(({ log }) => log).join('\n');
}
