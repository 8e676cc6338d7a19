// How the search's state is stored. Its keeps and its line grow with the study, and few steps change them. So they
// have a column of their own, which the rest names by its hash, and a process reads that only when it has changed.
import { deflateSync, inflateSync } from 'node:zlib';
import isEqual from 'fast-deep-equal';
import { LRUCache } from 'lru-cache';
import { type SearchState, sameTree, type Trial } from '#core/search/state';
import type { Changes } from '#core/search/types';
import { sha256 } from '../blobs';
import type { Prisma } from '../generated/client';
import { prepared } from '../sql';
import { noSuchStudy, type StudyRow } from './rows';

export type Read = <Row>(statement: Prisma.Sql) => Promise<Row[]>;

type Keeps = Pick<SearchState, 'kept' | 'line'>;

/** A tree that is the line is left out. */
type StoredTrial = Omit<Trial, 'parent' | 'on'> & { parent?: Changes; on?: Changes };

type SearchColumn =
  (Omit<SearchState, keyof Keeps | 'trials'> & { keepsHash: string; trials: StoredTrial[] }) | null;

export type StoredStudy = StudyRow & { search: SearchColumn };

type StoredState = {
  search: SearchState | null;
  /** What to write of a state that has changed. `keeps` is in Postgres's notation for bytes. */
  columnsFor(search: SearchState): { search: SearchColumn; keeps?: string };
};

/** Never changed: a turn gets a copy. */
type Known = { hash: string; keeps: Keeps };

const known = new LRUCache<string, Known>({ max: 100, ttl: 600_000, ttlAutopurge: true });

function remember(id: string, text: string): Known {
  const fresh = { hash: sha256(text), keeps: JSON.parse(text) };
  known.set(id, fresh);
  return fresh;
}

/** Without the lock they may be newer than `hash`; that turn then writes nothing. */
async function readKeeps(read: Read, id: string, hash: string): Promise<Known> {
  const cached = known.get(id);
  if (cached?.hash === hash) return cached;
  const [row] = await read<{ keeps: Uint8Array }>(prepared`SELECT keeps FROM "Study" WHERE id = ${id}`);
  if (!row) throw noSuchStudy(id);
  return remember(id, inflateSync(row.keeps).toString());
}

/** The search changes a keep in place, but only ever replaces what that holds. */
function unpack(
  { keepsHash, trials, ...rest }: NonNullable<SearchColumn>,
  { kept, line }: Keeps,
): SearchState {
  return {
    ...rest,
    kept: kept.map((change) => ({ ...change })),
    line: [...line],
    trials: trials.map(({ parent = [...line], on = [...line], ...trial }) => ({ ...trial, parent, on })),
  };
}

export async function loadState(read: Read, id: string, column: SearchColumn): Promise<StoredState> {
  let stored = column && (await readKeeps(read, id, column.keepsHash));
  return {
    search: column && stored && unpack(column, stored.keeps),
    columnsFor({ kept, line, trials, ...rest }) {
      const text = isEqual(stored?.keeps, { kept, line }) ? undefined : JSON.stringify({ kept, line });
      if (text) stored = remember(id, text);
      const unlessLine = (tree: Changes): Changes | undefined => (sameTree(tree, line) ? undefined : tree);
      const short = trials.map((trial) => ({
        ...trial,
        parent: unlessLine(trial.parent),
        on: unlessLine(trial.on),
      }));
      return {
        search: { ...rest, trials: short, keepsHash: stored?.hash ?? '' },
        ...(text && { keeps: `\\x${deflateSync(text, { level: 1 }).toString('hex')}` }),
      };
    },
  };
}
