import type { SearchState } from '#core/search/search';
import type { Transaction } from '../database';
import { announcement } from '../events';
import { Prisma } from '../generated/client';
import { columnsOf, insertion, jsonText, prepared } from '../sql';
import { statusChanged } from '../steering/status';
import type { Store } from '../store';
import { noSuchStudy, STUDY_COLUMNS, type StepBody, type StudyRow } from './rows';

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

/** Adds the time since the last tick to a running study. A longer gap means that no worker was up. */
export const TICK = Prisma.sql`"tickedAt" = now(), "runningMs" = "runningMs" + CASE WHEN status = 'running'
  THEN least(greatest(extract(epoch FROM now() - "tickedAt"), 0), 5) * 1000 ELSE 0 END`;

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

type LockedRow = StudyRow & { search: Omit<SearchState, 'kept'> | null; kept: string };

function openTurn(tx: Transaction, { search, kept, ...row }: LockedRow, queue: number[]): Turn {
  const study: Locked = { ...row, search: search && { ...search, kept: JSON.parse(kept) } };
  const { id, revision } = study;
  const nothing = (): Unsaved => ({ study: { revision }, candidates: {}, steps: [] });
  let unsaved = nothing();
  return {
    ...{ tx, study, queue },
    set(changes) {
      Object.assign(study, changes);
      Object.assign(unsaved.study, changes);
      if (!changes.search) return;
      const text = JSON.stringify(changes.search.kept);
      Object.assign(
        unsaved.study,
        { search: { ...changes.search, kept: undefined } },
        text !== kept && { kept: text },
      );
      kept = text;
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

/** The only way in which a study changes. */
export async function transition<Result>(
  store: Store,
  id: string,
  change: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const queue: number[] = [];
  const result = await store.db.$transaction(async (tx) => {
    const [row] = await tx.$queryRaw<LockedRow[]>(prepared`
      UPDATE "Study" SET revision = revision + 1, ${TICK} WHERE id = ${id} RETURNING search, kept, ${STUDY_COLUMNS}`);
    if (!row) throw noSuchStudy(id);
    const { status, halt } = row;
    const turn = openTurn(tx, row, queue);
    const { study } = turn;
    const outcome = await change(turn);
    await turn.save();
    const asksAnew = study.halt?.kind === 'review' && study.halt.message !== halt?.message;
    if (study.status !== status || asksAnew) await statusChanged(tx, study);
    return outcome;
  });
  store.queues.add(
    'steps',
    queue.map((number) => ({ studyId: id, number })),
  );
  return result;
}
