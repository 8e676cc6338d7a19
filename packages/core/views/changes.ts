import type { CandidateRow } from './candidate';
import type { StudyUpdate } from './study';

/** Rows in order of number, with those that have changed put in their places. */
export function withChanges(rows: CandidateRow[], changed: CandidateRow[]): CandidateRow[] {
  if (changed.length === 0) return rows;
  const numbers = new Set(changed.map(({ number }) => number));
  return [...rows.filter(({ number }) => !numbers.has(number)), ...changed].sort(
    (a, b) => a.number - b.number,
  );
}

/** A study as it was known, with an update that holds all its changes since. An older update changes nothing. */
export function updated(known: StudyUpdate | undefined, update: StudyUpdate): StudyUpdate {
  if (known && known.revision > update.revision) return known;
  return { ...update, candidates: withChanges(known?.candidates ?? [], update.candidates) };
}
