import * as z from 'zod';
import type { Split } from '../search/types';
import { RepoPath } from '../study/fields';
import { Assertion } from './assertion';

export const SPLITS = ['fit', 'validation', 'test'] as const satisfies Split[];

/** `blob` is the key of the file's bytes in the blob store. */
export const FixtureFile = z.strictObject({ path: RepoPath, blob: z.string(), executable: z.boolean() });
export type FixtureFile = z.infer<typeof FixtureFile>;

const Fields = z.record(z.string(), z.unknown());

export const ItemContent = z.strictObject({
  input: Fields,
  expected: z
    .unknown()
    .optional()
    .describe('Absent when there is none. A list here is one answer that is a list'),
  alsoAccepted: z.array(z.unknown()).optional().describe('Further answers, each as good as the expected one'),
  assertions: z.array(Assertion).max(100),
  metadata: Fields,
  fixture: z.array(FixtureFile).optional(),
});
export type ItemContent = z.infer<typeof ItemContent>;

/** `id` stays the same across versions, also when the item is corrected: it does not identify the content. */
export const Item = ItemContent.extend({ id: z.string() });
export type Item = z.infer<typeof Item>;

/** Every answer that counts as right. */
export function acceptedAnswers({ expected, alsoAccepted = [] }: ItemContent): unknown[] {
  return expected === undefined ? [] : [expected, ...alsoAccepted];
}

/** A value as a person reads it: text as it is, anything else as JSON. */
export function asText(value: unknown): string {
  return typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Equal for values that differ only by case, spacing, Unicode form or the order of keys. */
export function likeness(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(likeness).join('\0')}]`;
  if (!isRecord(value)) return asText(value).normalize('NFKC').toLowerCase().replace(/\s+/g, '');
  const fields = Object.entries(value).map(([key, field]) => `${likeness(key)}:${likeness(field)}`);
  return `{${fields.sort().join('\0')}}`;
}

const ROW_ID = /^(#|id|idx|index|uuid|(row|item)[ _-]?(id|number))$/i;

/** The inputs by which copies of an item are known: all but a row's id, unless that is the only one. */
export function withoutRowId(input: ItemContent['input']): ItemContent['input'] {
  const others = Object.entries(input).filter(([name]) => !ROW_ID.test(name));
  return others.length > 0 ? Object.fromEntries(others) : input;
}
