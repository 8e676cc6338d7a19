import { uniformInt } from 'pure-rand/distribution/uniformInt';
import { mean } from 'simple-statistics';
import { generator } from '../random';
import { type Search, upward } from '../state';
import type { Observed } from '../steps';
import type { Changes, Run, Split } from '../types';

export type OpenSplit = Exclude<Split, 'test'>;
export type Item = { split: OpenSplit; position: number };

/** A mean over so many runs. */
export type Scored = { score: number; runs: number };

/** What is known of one item. Scores are turned so that higher is better. */
export type Entry = Item & {
  /** The best's score on it, as of `epoch`; an older one may be out of date. */
  score: number;
  epoch: number;
  /** How many runs that score is the mean of. */
  runs: number;
  /** How many changes that seemed to do nothing have run on it lately, and how many of them improved it. */
  tried: number;
  moved: number;
  /** How often proposers have been shown it, and how stubbornly it has kept failing for them. */
  shown: number;
  resisted: number;
  /** How many changes have run on it while it failed; null once any has improved it. */
  misses?: number | null;
  /** While failures are scarce: how many proposals were aimed at it, each shared among the items shown. */
  aimed?: number;
  /** Set once the best's score on it has changed: such items tell the kept changes apart. */
  swung?: true;
};

export type ItemsRecord = Record<OpenSplit, Entry[]> & {
  /** The lowest and highest score that any item has had. */
  range: [number, number] | null;
  /** Reruns of an item on the same code, and the sum of their squared gaps; reruns of a gain, and how many lost it. */
  jitter: { reruns: number; squares: number; rechecks: number; undone: number };
  /** `tried` and `moved` over all items: how often an item improves by chance. */
  flukes: { tried: number; moved: number };
  /** While failures are scarce: sets of items that discarded candidates mended, and how many seemed real fixes. */
  echoes?: { keys: number[]; times: number }[];
};

/** The climb works on a sample of at most so many items, which bounds the state's size. */
const POOL: Record<OpenSplit, number> = { fit: 400, validation: 1000 };

export function recordOf({ state }: Search): ItemsRecord {
  state.items ??= {
    fit: [],
    validation: [],
    range: null,
    jitter: { reruns: 0, squares: 0, rechecks: 0, undone: 0 },
    flukes: { tried: 0, moved: 0 },
  };
  return state.items;
}

export function sizeOfSplit({ config }: Search, split: Split): number {
  return config.dataset?.[split] ?? 0;
}

/** Whether there is no validation split, so that the cases that a proposer sees also decide. */
export function unsplit(search: Search): boolean {
  return sizeOfSplit(search, 'validation') === 0;
}

export function deciding(search: Search): OpenSplit {
  return unsplit(search) ? 'fit' : 'validation';
}

export function poolSize(search: Search, split: OpenSplit): number {
  return Math.min(POOL[split], sizeOfSplit(search, split));
}

function coprime(a: number, b: number): boolean {
  return b === 0 ? a === 1 : coprime(b, a % b);
}

/** Part of a split's fixed order. Golden-ratio strides spread any prefix evenly, however the file was sorted. */
export function sample(search: Search, split: Split, from: number, to: number): number[] {
  if (to <= from) return [];
  const size = sizeOfSplit(search, split);
  let stride = Math.round(size * 0.618);
  while (!coprime(stride, size)) stride++;
  const start = uniformInt(generator(search.config.seed, 1), 0, size - 1);
  return Array.from({ length: to - from }, (_, index) => (start + (from + index) * stride) % size);
}

export function keyOf({ split, position }: Item): number {
  return split === 'fit' ? position : -1 - position;
}

/** The score at which an item has nothing to gain: the natural end of the scale, or else the best seen. */
export function ceiling(search: Search): number {
  const [low, high] = recordOf(search).range ?? [0, 0];
  if (search.config.goal === 'minimize' && high <= 0) return 0;
  if (low >= 0 && high <= 1) return 1;
  return low === high ? Infinity : high;
}

export function failing(search: Search, split: OpenSplit): Entry[] {
  const top = ceiling(search);
  return recordOf(search)[split].filter((entry) => entry.score < top);
}

/** The best's mean on the deciding split, as far as it is known. */
export function level(search: Search): number {
  const scores = recordOf(search)[deciding(search)].map((entry) => entry.score);
  return scores.length === 0 ? 0 : mean(scores);
}

/** One run for each split that these items come from. */
export function runsOn(tree: Changes, items: Item[], seed: number): Run[] {
  return (['validation', 'fit'] as const).flatMap((split) => {
    const positions = items.filter((item) => item.split === split).map((item) => item.position);
    return positions.length === 0 ? [] : [{ tree, seed, items: { split, positions } }];
  });
}

/** A run's scores, as far as the record can hold them: a full pass starts with the items of the pool. */
export function answersOf(search: Search, { items, scores }: Observed): (Item & { score: number })[] {
  if (!items || items.split === 'test') return [];
  const { split, positions } = items;
  return positions
    .slice(0, POOL[split])
    .map((position, at) => ({ split, position, score: upward(search, scores[at] ?? 0) }));
}

export function itemName(search: Search): string {
  return unsplit(search) ? 'case' : 'validation item';
}

/** The runs of each case that the study asks for. */
export function repeatsOf({ config }: Search): number {
  return config.dataset?.repeats ?? 1;
}
