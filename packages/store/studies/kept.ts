// The search's list of keeps grows with the study, and few steps change it. So it has a column of its own,
// the rest of the state names it by its hash, and a process reads it only when that has changed.
import isEqual from 'fast-deep-equal';
import { LRUCache } from 'lru-cache';
import type { SearchState } from '#core/search/search';
import { sha256 } from '../blobs';
import type { Transaction } from '../database';

type Kept = SearchState['kept'];

export type SearchColumn = (Omit<SearchState, 'kept'> & { kept: string }) | null;

export type StoredState = {
  search: SearchState | null;
  /** What to write of a state that has changed. */
  columnsFor(search: SearchState): { search: SearchColumn; kept?: string };
};

/** Never changed: a turn gets a copy. */
type Known = { hash: string; kept: Kept };

const known = new LRUCache<string, Known>({ max: 100, ttl: 600_000, ttlAutopurge: true });

/** The search changes a keep in place, but only ever replaces what that holds. */
function copyOf(kept: Kept): Kept {
  return kept.map((change) => ({ ...change }));
}

async function readKept(tx: Transaction, id: string, hash: string): Promise<Known> {
  const cached = known.get(id);
  if (cached?.hash === hash) return cached;
  const row = await tx.study.findUniqueOrThrow({ where: { id }, select: { kept: true } });
  const read = { hash, kept: JSON.parse(row.kept) };
  known.set(id, read);
  return read;
}

export async function loadState(tx: Transaction, id: string, column: SearchColumn): Promise<StoredState> {
  let stored = column && (await readKept(tx, id, column.kept));
  return {
    search: column && stored && { ...column, kept: copyOf(stored.kept) },
    columnsFor(search) {
      if (stored && isEqual(stored.kept, search.kept)) return { search: { ...search, kept: stored.hash } };
      const text = JSON.stringify(search.kept);
      stored = { hash: sha256(text), kept: JSON.parse(text) as Kept };
      known.set(id, stored);
      return { search: { ...search, kept: stored.hash }, kept: text };
    },
  };
}
