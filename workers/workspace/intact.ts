// People and cleaning jobs delete files under a running worker. That must not pass for a candidate's doing.
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Disturbance } from '#core/errors';
import { textOf } from './sandbox/access';

/** Up to this many entries are counted after every run; more, only after one that failed. */
const FEW_ENTRIES = 300;

export function deleted(): Disturbance {
  return new Disturbance("Files were deleted from the worker's folder while it used them.");
}

function entriesBelow(folder: string): number {
  try {
    return readdirSync(folder, { withFileTypes: true }).reduce(
      (sum, entry) => sum + 1 + (entry.isDirectory() ? entriesBelow(join(folder, entry.name)) : 0),
      0,
    );
  } catch {
    return 0;
  }
}

function census(kept: string): number {
  return entriesBelow(join(kept, 'checkout')) + entriesBelow(join(kept, 'home'));
}

export function recordCensus(kept: string): void {
  writeFileSync(join(kept, 'entries'), String(census(kept)));
}

/** Whether a kept folder still has as many files as it was made with. */
export function isIntact(kept: string, thorough: boolean): boolean {
  const recorded = Number.parseInt(textOf(join(kept, 'entries')), 10);
  return recorded > FEW_ENTRIES && !thorough ? existsSync(join(kept, 'checkout')) : census(kept) === recorded;
}

/** Returns a check that throws if the folder has been deleted since, even if it was made again. */
export function markWhole(folder: string): () => void {
  const mark = join(folder, 'whole');
  writeFileSync(mark, '');
  return () => {
    if (!existsSync(mark)) throw deleted();
  };
}

/** Does work in a folder, and drops its outcome if the folder was deleted meanwhile. */
export async function unlessDeleted<Result>(folder: string, work: () => Promise<Result>): Promise<Result> {
  const checkWhole = markWhole(folder);
  return work().finally(checkWhole);
}
