import { NotFound, Refusal } from '#core/errors';
import type { Comparison } from '#core/promotion/comparison';
import type { Note, Progress, Step } from '#core/search/types';
import type { Start } from '#core/study/start';
import type { StudySpec } from '#core/study/study';
import type { Base } from '#core/tree/base';
import type { Halt } from '#core/views/study';
import type { Transaction } from '../database';
import type { FrozenDataset } from '../datasets/freeze';
import { Prisma, type Study } from '../generated/client';
import { identifiers } from '../sql';

/** The baseline's time in milliseconds, by the hash of each command's definition. */
export type Timings = Record<string, number>;

type JsonColumns = {
  spec: StudySpec;
  halt: Halt | null;
  start: Start | null;
  comparison: Comparison | null;
  base: Base | null;
  items: Pick<FrozenDataset, 'counts' | 'inputs'> | null;
  progress: Progress;
  notes: Note[];
  timings: Timings;
};

const SEARCH_COLUMNS = { search: true, keeps: true } as const;

/** A study without the search's state, which only a transition reads. */
export type StudyRow = Omit<Study, keyof JsonColumns | keyof typeof SEARCH_COLUMNS> & JsonColumns;

export const STUDY_COLUMNS = identifiers(
  Object.keys(Prisma.StudyScalarFieldEnum).filter((name) => !(name in SEARCH_COLUMNS)),
);

/** `prepare` freezes the target and runs setup; the search starts after it. */
export type StepBody = Step | { kind: 'prepare' };

export function noSuchStudy(id: string): NotFound {
  return new NotFound(`There is no study ${id}.`);
}

export async function readStudy(db: Transaction, id: string): Promise<StudyRow> {
  const study = await db.study.findUnique({ where: { id }, omit: SEARCH_COLUMNS });
  if (!study) throw noSuchStudy(id);
  return study as unknown as StudyRow;
}

export function refuseImported({ imported }: Pick<StudyRow, 'imported'>, lacking: string): void {
  if (imported) throw new Refusal(`This study is imported history, which has no ${lacking}.`);
}
