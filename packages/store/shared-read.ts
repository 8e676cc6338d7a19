type Round = { running: Promise<unknown>; next?: Promise<unknown> };

const roundsOf = new WeakMap<object, Map<string, Round>>();

/**
 * Lets many callers who ask a database the same thing at once share one read. None joins a read that has already begun,
 * which may have missed the very change that made it ask: those who come meanwhile share the next.
 */
export function sharedRead<Value>(db: object, key: string, read: () => Promise<Value>): Promise<Value> {
  const rounds = roundsOf.get(db) ?? new Map<string, Round>();
  roundsOf.set(db, rounds);
  const round = rounds.get(key);
  if (round) {
    const again = (): Promise<Value> => sharedRead(db, key, read);
    round.next ??= round.running.then(again, again);
    return round.next as Promise<Value>;
  }
  const running = read().finally(() => rounds.delete(key));
  rounds.set(key, { running });
  return running;
}
