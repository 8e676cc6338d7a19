// The search's list of keeps grows with the study, and few steps change it. So it has a column of its own,
// the rest of the state names it by its hash, and a process reads it only when that has changed.
import isEqual from 'fast-deep-equal';
import { LRUCache } from 'lru-cache';
import type { SearchState } from '#core/search/search';
import { sha256 } from '../blobs';
import { prepared } from '../sql';
import type { Turn } from './turn';

type Kept = SearchState['kept'];

export type SearchColumn = (Omit<SearchState, 'kept'> & { kept: string }) | null;

type StoredState = {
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

async function readKept(read: Turn['read'], id: string, hash: string): Promise<Known> {
  const cached = known.get(id);
  if (cached?.hash === hash) return cached;
  const [row] = await read<{ kept: string }>(prepared`SELECT kept FROM "Study" WHERE id = ${id}`);
  // Without the lock it may be newer than `hash`. That turn then writes nothing, and must not mislead the next.
  const fresh = { hash: sha256(row?.kept ?? '[]'), kept: JSON.parse(row?.kept ?? '[]') };
  known.set(id, fresh);
  return fresh;
}

export async function loadState(read: Turn['read'], id: string, column: SearchColumn): Promise<StoredState> {
  let stored = column && (await readKept(read, id, column.kept));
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
