import { sha256 } from '#store/blobs';
import type { Database } from '#store/database';
import { findAnswers, type StoredAnswer, storeAnswers } from '#store/items/answers';
import { batched } from '../../models/batch';

/** `reused` is set when another measurement paid for it. */
type Recalled<Value> = { value: Value; reused: boolean };

/** What has been paid for, by the hash of all that it depends on. Concurrent callers share round trips. */
export type Memory = {
  /** Names this measurement. What it stored in an earlier attempt is always recalled. */
  sample: string;
  recall<Value>(basis: string, reuse: boolean): Promise<Recalled<Value> | undefined>;
  keep(basis: string, value: unknown): Promise<void>;
};

export function basisOf(...parts: unknown[]): string {
  return sha256(JSON.stringify(parts)).slice(0, 32);
}

export function studyMemory(db: Database, studyId: string, sample: string): Memory {
  const find = batched((reuse: boolean, bases: string[]) =>
    findAnswers(db, studyId, bases, reuse ? null : sample),
  );
  const store = batched((_: null, answers: StoredAnswer[]) => storeAnswers(db, studyId, answers));
  return {
    sample,
    async recall(basis, reuse) {
      const found = (await find(reuse, basis)).get(basis);
      return found && { value: JSON.parse(found.body), reused: found.sample !== sample };
    },
    keep: (basis, value) => store(null, { basis, sample, body: JSON.stringify(value) }),
  };
}

/** For a trial outside any study. */
export function passingMemory(): Memory {
  const kept = new Map<string, unknown>();
  return {
    sample: 'trial',
    recall: async (basis) =>
      kept.has(basis) ? { value: kept.get(basis) as never, reused: false } : undefined,
    keep: async (basis, value) => void kept.set(basis, value),
  };
}
