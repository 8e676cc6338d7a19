import * as z from 'zod';
import { Item, ItemContent } from '../dataset/item';
import { LIMITS } from '../formats/datasets/table';
import { isTooDeep, MOST_DEPTH } from '../formats/exact-json';
import { Column, Mapping, Version } from '../study/dataset';
import { text } from '../study/fields';

const Names = z.array(z.string());

export const UploadOptions = Mapping.extend({
  split: Column.optional().describe("The column that names each item's split"),
  cases: z
    .array(z.strictObject({ path: text(1000), executable: z.boolean().default(false) }))
    .max(LIMITS.files)
    .optional()
    .describe('For a folder of cases: the path of each file, in their order'),
});

export const DatasetPreview = z.object({
  columns: Names,
  count: z.int(),
  items: z.array(z.record(z.string(), z.unknown())).describe('The first 20 rows'),
  notes: Names,
  uses: z
    .object({ inputs: Names, expected: z.string().nullable(), metadata: Names, split: z.string().nullable() })
    .nullable(),
  problem: z.string().nullable().describe('Why an upload with this mapping would be refused'),
});
export type DatasetPreview = z.infer<typeof DatasetPreview>;

export const SavedDataset = z.object({
  name: z.string(),
  version: z.int(),
  count: z.int(),
  changed: z.boolean().describe('False when the latest version had just these items'),
});
export type SavedDataset = z.infer<typeof SavedDataset>;

export const VersionListing = z.object({
  name: z.string(),
  version: z.int(),
  count: z.int(),
  inputs: Names,
  note: z.string(),
  createdAt: z.string(),
  studies: z.array(z.object({ id: z.string(), name: z.string() })),
});
export type VersionListing = z.infer<typeof VersionListing>;

export const ItemPage = z.object({ version: z.int(), total: z.int(), items: z.array(Item) });
export type ItemPage = z.infer<typeof ItemPage>;

const Written = ItemContent.omit({ fixture: true })
  .extend({
    assertions: ItemContent.shape.assertions.default([]),
    metadata: ItemContent.shape.metadata.default({}),
  })
  .refine((item) => !isTooDeep(item), `must not be nested more than ${MOST_DEPTH} levels deep`);

export const DatasetEdit = z.strictObject({
  version: Version.describe('The version that was edited, which must still be the latest'),
  add: z.array(Written).max(1000).default([]),
  correct: z
    .array(z.strictObject({ id: text(100), item: Written }))
    .max(1000)
    .default([]),
  remove: z.array(text(100)).max(1000).default([]),
});
export type DatasetEdit = z.infer<typeof DatasetEdit>;

export const SplitPreview = z.object({
  version: z.int(),
  counts: z.object({ fit: z.int(), validation: z.int(), test: z.int() }),
  detectable: z
    .number()
    .nullable()
    .describe('The gain in accuracy, from 0 to 1, that the test split can detect'),
  notes: Names,
});
export type SplitPreview = z.infer<typeof SplitPreview>;
