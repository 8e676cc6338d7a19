// What can be done to a study in a transition, and the one statement that writes it.
import type { SearchState } from '#core/search/search';
import type { Transaction } from '../database';
import { announcement } from '../events';
import { Prisma } from '../generated/client';
import { columnsOf, insertion, jsonText, prepared } from '../sql';
import { STUDY_COLUMNS, type StepBody, type StudyRow } from './rows';
import { loadState, type Read, type StoredStudy } from './state';

type Unpacked = StudyRow & { search: SearchState | null };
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

type NewCandidate = Omit<Prisma.CandidateCreateManyInput, 'studyId' | 'revision'>;

/** Null clears a column. */
type CandidateChanges = {
  [Column in keyof Prisma.CandidateCreateManyInput]?: Prisma.CandidateCreateManyInput[Column] | null;
};

/** A study that nobody else changes meanwhile. All that is done through it commits together. */
export type Turn = {
  tx: Transaction;
  /** For a query that seldom has a row. Unlike `tx`, it takes the lock only when it does. */
  findRare<Row>(query: Prisma.Sql): Promise<Row | undefined>;
  study: Readonly<Unpacked>;
  /** This and the next three are written in one statement when the turn ends. */
  set(changes: Partial<Pick<Unpacked, Changeable>>): void;
  addCandidate(row: NewCandidate): void;
  setCandidate(number: number, changes: CandidateChanges): void;
  addStep(number: number, body: StepBody): void;
  /** Writes them now, for a query of this turn to see. */
  save(): Promise<void>;
  /** Step numbers to queue once the transaction has committed. */
  queue: number[];
};

type NewStep = { number: number; body: StepBody };

type Unsaved = {
  study: object;
  added?: Prisma.CandidateCreateManyInput;
  candidates: Record<number, CandidateChanges>;
  steps: NewStep[];
};

/** Adds the time since the last tick to a running study. A longer gap means that no worker was up. */
export const RUNNING_MS = Prisma.sql`"runningMs" + CASE WHEN status = 'running'
  THEN least(greatest(extract(epoch FROM now() - "tickedAt"), 0), 5) * 1000 ELSE 0 END`;
export const TICK = Prisma.sql`"tickedAt" = now(), "runningMs" = ${RUNNING_MS}`;

/** The study as it was written, and the new step that the worker has claimed with that. */
export type Written = StoredStudy & { inherited: NewStep | null };

/**
 * `guard` is a list of common table expressions. Only if its `allowed` has a row does this write, and give a Written.
 * The worker in that row's `heir` claims the first new step.
 */
function writing(id: string, { study, added, candidates, steps }: Unsaved, guard: Prisma.Sql): Prisma.Sql {
  const allowed = Prisma.sql`EXISTS (SELECT FROM allowed)`;
  const [ofStudy, ofCandidates] = [columnsOf([study]), columnsOf(Object.values(candidates))];
  const writes = [
    Prisma.sql`study AS (UPDATE "Study" SET ${TICK},
      (${ofStudy}) = (SELECT ${ofStudy} FROM json_populate_record(null::"Study", ${jsonText(study)}::json))
      WHERE id = ${id} AND ${allowed} RETURNING search, ${STUDY_COLUMNS})`,
  ];
  if (added) writes.push(Prisma.sql`added AS (${insertion('Candidate', [added])} WHERE ${allowed})`);
  const numbers = Object.keys(candidates).map(Number);
  if (numbers.length > 0) {
    writes.push(Prisma.sql`candidates AS (UPDATE "Candidate" old SET (${ofCandidates}) = (
      SELECT ${ofCandidates} FROM jsonb_populate_record(old, ${jsonText(candidates)}::jsonb -> old.number::text))
      WHERE "studyId" = ${id} AND number = ANY(${numbers}) AND ${allowed})`);
  }
  writes.push(Prisma.sql`steps AS (INSERT INTO "Step" ("studyId", number, body, attempt, "workerId", "startedAt")
    SELECT ${id}, number, body, (own IS NOT NULL)::int, own, CASE WHEN own IS NOT NULL THEN now() END
    FROM json_to_recordset(${jsonText(steps)}::json) AS step (number int, body json),
      LATERAL (SELECT CASE WHEN number = ${steps[0]?.number ?? null} THEN heir END AS own FROM allowed) claim
    RETURNING number, body, attempt)`);
  return prepared`WITH ${guard}, ${Prisma.join(writes)}
    SELECT study.*, (SELECT json_build_object('number', number, 'body', body) FROM steps WHERE attempt = 1) AS inherited
    FROM study, (${announcement({ kind: 'study', id })}) told`;
}

type Opened = { turn: Turn; takeWrites(guard: Prisma.Sql): Prisma.Sql };

export async function openTurn(
  { tx, findRare, read }: Pick<Turn, 'tx' | 'findRare'> & { read: Read },
  { search, ...row }: StoredStudy,
): Promise<Opened> {
  const { id, revision } = row;
  const state = await loadState(read, id, search);
  const study: Unpacked = { ...row, search: state.search };
  const nothing = (): Unsaved => ({ study: { revision }, candidates: {}, steps: [] });
  let unsaved = nothing();
  function takeWrites(guard: Prisma.Sql): Prisma.Sql {
    const statement = writing(id, unsaved, guard);
    unsaved = nothing();
    return statement;
  }
  const turn: Turn = {
    ...{ tx, findRare, study, queue: [] },
    set(changes) {
      Object.assign(study, changes);
      Object.assign(unsaved.study, changes, changes.search && state.columnsFor(changes.search));
    },
    addCandidate(candidate) {
      unsaved.added = { ...candidate, studyId: id, revision };
    },
    setCandidate(number, changes) {
      const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
      // One statement cannot change the row that it adds.
      if (unsaved.added?.number === number) Object.assign(unsaved.added, given);
      else unsaved.candidates[number] = { ...unsaved.candidates[number], ...given, revision };
    },
    addStep(number, body) {
      unsaved.steps.push({ number, body });
      turn.queue.push(number);
    },
    async save() {
      await tx.$executeRaw(takeWrites(Prisma.sql`allowed AS (SELECT null::text AS heir)`));
    },
  };
  return { turn, takeWrites };
}
