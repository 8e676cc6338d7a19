import * as z from 'zod';
import { listOf, text } from './fields';

export const DatasetName = z
  .string()
  .regex(
    /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._ -]{0,99}$/u,
    'must start with a letter or digit, and hold at most 100 letters, digits, spaces, dots, hyphens and underscores',
  );
export const Column = text(500).min(1);
export const Version = z.int().min(1).max(2_147_483_647);

const Size = z.number().positive().max(1e9);
const Sizes = z
  .strictObject({ fit: Size, validation: Size, test: Size })
  .refine(
    ({ fit, validation, test }) =>
      [fit, validation, test].every(Number.isInteger) || fit + validation + test < 1.001,
    { error: 'must be three whole counts, or three shares that add up to at most 1' },
  );
export type Sizes = z.infer<typeof Sizes>;

export const SplitSpec = z
  .union([Sizes, z.strictObject({ column: Column }), z.literal('none')])
  .describe('Counts, shares, the column that names each split, or none');
export type SplitSpec = z.infer<typeof SplitSpec>;

/** How the columns of a file become items. */
export const Mapping = z.strictObject({
  expected: Column.nullable().optional().describe('The column of expected answers; null for none'),
  inputs: listOf(Column, 500).optional().describe('By default, every column that has no other use'),
  metadata: listOf(Column, 500).optional().describe('Columns that no task sees'),
  sheet: Column.optional().describe('The sheet of a workbook that has several'),
});
export type Mapping = z.infer<typeof Mapping>;

const use = {
  split: SplitSpec.optional(),
  repeats: z.int().min(1).max(100).optional().describe('Runs of each item, where there is no split'),
  seed: z.int().min(0).max(2_147_483_647).optional().describe('Another seed deals the splits afresh'),
};

/** A stored dataset. Without `version`, a study takes the latest. */
export const DatasetSpec = z.strictObject({ name: DatasetName, version: Version.optional(), ...use });
export type DatasetSpec = z.infer<typeof DatasetSpec>;

/** In a study file: a stored dataset by `name`, or a `file` or folder of cases that is stored when the study starts. */
export const DatasetEntry = z
  .strictObject({
    file: text(1000).min(1).optional(),
    name: DatasetName.optional(),
    version: Version.optional(),
    ...Mapping.shape,
    ...use,
  })
  .superRefine((entry, context) => {
    const refuse = (message: string, ...path: string[]): void =>
      context.addIssue({ code: 'custom', message, path });
    if (entry.file !== undefined) {
      if (entry.version) refuse('must be left out when there is a file', 'version');
    } else if (entry.name === undefined) {
      refuse('must have a file, or the name of a stored dataset');
    } else {
      for (const key of Mapping.keyof().options)
        if (key in entry) refuse('must be left out, as a stored dataset has its columns already', key);
    }
  });
export type DatasetEntry = z.infer<typeof DatasetEntry>;
