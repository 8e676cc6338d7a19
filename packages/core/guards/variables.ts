import { some } from '../format';
import { isAmong, variablesIn } from '../tasks/template';
import type { TextChange } from '../tree/texts';

/** The files that are rendered as templates, and the names that an item gives them. */
export type Prompts = { paths: string[]; columns: string[] };

/** A variable may move from one prompt file to another, but not vanish. */
export function brokenVariables(files: TextChange[], { paths, columns }: Prompts): string | null {
  const prompts = files.filter(({ path }) => paths.includes(path));
  const kept = new Set(prompts.flatMap(({ after }) => variablesIn(after ?? '')));
  for (const { path, before, after } of prompts) {
    const old = new Set(variablesIn(before ?? ''));
    const lost = [...old].find((name) => !kept.has(name));
    if (lost !== undefined) return `it drops {{${lost}}} from ${path}`;
    const unknown = variablesIn(after ?? '').find((name) => !old.has(name) && !isAmong(name, columns));
    if (unknown !== undefined)
      return `it adds {{${unknown}}} to ${path}, but the dataset gives only ${some(columns, 20)}`;
  }
  return null;
}
