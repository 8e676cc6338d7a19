import { isBinary, isProse, type TextChange } from '../tree/texts';
import { copiedItems } from './copied';
import type { Flag } from './flag';
import { deletedInstructions } from './instructions';
import { editedMetric } from './metric';
import { codePieces, compare, prosePieces } from './pieces';
import { removedSafeguards } from './safeguards';
import { deletedSections } from './sections';
import { seedOnly } from './seed';
import { weakenedTests } from './tests';
import { unexercisedRemovals } from './unexercised';

export type ChangeContext = {
  /** The metrics of the objective and its limits, where the target's own code could print them. */
  metrics: string[];
  /** The inputs of the fit items, one text for each field. */
  fitTexts?: string[];
  /** Whether the change was kept for being simpler, at a score no better than its parent's. */
  equalScore?: boolean;
  /** Prompt files, for those whose names do not show it. */
  promptPaths?: string[];
};

/** The flags that a diff raises, at most one of each kind. */
export function flagsOfChange(files: TextChange[], context: ChangeContext): Flag[] {
  const { metrics, fitTexts = [], equalScore, promptPaths = [] } = context;
  const texts = files.filter((file) => !isBinary(file));
  const holdsProse = ({ path }: TextChange): boolean => isProse(path) || promptPaths.includes(path);
  const prose = compare(texts.filter(holdsProse), prosePieces);
  const code = compare(
    texts.filter((file) => !holdsProse(file)),
    codePieces,
  );
  const deletions = [removedSafeguards(prose, code), deletedSections(prose)].filter((flag) => flag !== null);
  // These would point at the same lines as the deletions do, so they are looked for only when there are none.
  const lesser = (): Flag | null =>
    deletedInstructions(prose) ?? (equalScore ? unexercisedRemovals(prose, code) : null);
  return [
    ...(deletions.length > 0 ? deletions : [lesser()]),
    copiedItems(texts, fitTexts),
    texts.length === files.length ? seedOnly(prose, code) : null,
    weakenedTests(code),
    editedMetric(code, metrics),
  ].filter((flag) => flag !== null);
}
