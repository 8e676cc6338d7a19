import { useState } from 'react';
import { StudySpec } from '#core/study/study';

const KEY = 'belay-draft';
const ASIDE = 'belay-draft-aside';

type Draft = {
  /** As far as it has been filled in, and not yet valid. */
  study: unknown;
  /** The study that was made from it for preflight, and waits to be started. */
  held?: string;
};

export const BLANK: Draft = {
  study: { target: {}, proposer: { kind: 'model' }, evaluators: [{ kind: 'command' }], objective: {} },
};

export function storeDraft(draft: Draft, key = KEY): void {
  try {
    localStorage.setItem(key, JSON.stringify(draft));
  } catch {
    // Too large for the browser's storage. An older draft must not come back in its place.
    localStorage.removeItem(key);
  }
}

/** Makes a whole study the draft. Parsing puts its keys in order, which the database does not keep. */
export function draftFrom(study: StudySpec): void {
  storeDraft({ study: StudySpec.parse(study) });
}

/** Puts a study aside, and gives back the one that was put aside before, if any. */
export function putAside(study: unknown): unknown {
  const earlier: Draft | null = JSON.parse(localStorage.getItem(ASIDE) ?? 'null');
  storeDraft({ study }, ASIDE);
  return earlier?.study;
}

/** The draft, which outlives a reload. */
export function useDraft(): [Draft, (changes: Partial<Draft>) => void] {
  const [draft, setDraft] = useState<Draft>(() => JSON.parse(localStorage.getItem(KEY) ?? 'null') ?? BLANK);
  return [
    draft,
    (changes) =>
      setDraft((earlier) => {
        const next = { ...earlier, ...changes };
        storeDraft(next);
        return next;
      }),
  ];
}
