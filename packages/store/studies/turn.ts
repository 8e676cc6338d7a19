// What can be done to a study under its lock, and the one statement that writes it.
import type { SearchState } from '#core/search/search';
import type { Transaction } from '../database';
import { announcement } from '../events';
import { Prisma } from '../generated/client';
import { columnsOf, insertion, jsonText, prepared } from '../sql';
import type { StoredState } from './kept';
import type { StepBody, StudyRow } from './rows';

type Locked = StudyRow & { search: SearchState | null };
type Changeable =
  | 'name'
  | 'spec'
  | 'status'
  | 'halt'
  | 'hold'
  | 'archived'
  | 'base'
  | 'items'
  | 'heldUsd'
  | 'search'
  | 'progress'
  | 'notes'
  | 'timings'
  | 'comparison'
  | 'programVersion'
  | 'proposals';

/** Null clears a column. */
type CandidateChanges = {
  [Column in keyof Prisma.CandidateCreateManyInput]?: Prisma.CandidateCreateManyInput[Column] | null;
};

/** A study under its lock. All that is done through it commits together. */
export type Turn = {
  tx: Transaction;
  study: Readonly<Locked>;
  /** This and the next two are written in one statement when the turn ends. */
  set(changes: Partial<Pick<Locked, Changeable>>): void;
  setCandidate(number: number, changes: CandidateChanges): void;
  addStep(number: number, body: StepBody): void;
  /** Writes them now, for a query of this turn to see. */
  save(): Promise<void>;
  /** Step numbers to queue once the transaction has committed. */
  queue: number[];
};

type Unsaved = {
  study: object;
  candidates: Record<number, CandidateChanges>;
  steps: Prisma.StepCreateManyInput[];
};

function writing(id: string, { study, candidates, steps }: Unsaved): Prisma.Sql {
  const [ofStudy, ofCandidates] = [columnsOf([study]), columnsOf(Object.values(candidates))];
  const writes = [
    Prisma.sql`study AS (UPDATE "Study"
      SET (${ofStudy}) = (SELECT ${ofStudy} FROM json_populate_record(null::"Study", ${jsonText(study)}::json))
      WHERE id = ${id})`,
  ];
  const numbers = Object.keys(candidates).map(Number);
  if (numbers.length > 0) {
    writes.push(Prisma.sql`candidates AS (UPDATE "Candidate" old SET (${ofCandidates}) = (
      SELECT ${ofCandidates} FROM jsonb_populate_record(old, ${jsonText(candidates)}::jsonb -> old.number::text))
      WHERE "studyId" = ${id} AND number = ANY(${numbers}))`);
  }
  if (steps.length > 0) writes.push(Prisma.sql`steps AS (${insertion('Step', steps)})`);
  return prepared`WITH ${Prisma.join(writes)} ${announcement({ kind: 'study', id })}`;
}

export function openTurn(tx: Transaction, row: StudyRow, state: StoredState, queue: number[]): Turn {
  const study: Locked = { ...row, search: state.search };
  const { id, revision } = study;
  const nothing = (): Unsaved => ({ study: { revision }, candidates: {}, steps: [] });
  let unsaved = nothing();
  return {
    ...{ tx, study, queue },
    set(changes) {
      Object.assign(study, changes);
      Object.assign(unsaved.study, changes, changes.search && state.columnsFor(changes.search));
    },
    setCandidate(number, changes) {
      const given = Object.entries(changes).filter(([, value]) => value !== undefined);
      unsaved.candidates[number] = { ...unsaved.candidates[number], ...Object.fromEntries(given), revision };
    },
    addStep(number, body) {
      unsaved.steps.push({ studyId: id, number, body: body as Prisma.InputJsonValue });
      queue.push(number);
    },
    async save() {
      await tx.$executeRaw(writing(id, unsaved));
      unsaved = nothing();
    },
  };
}
