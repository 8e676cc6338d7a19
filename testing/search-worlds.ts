import { mean } from 'simple-statistics';
import type { Changes, Failure, Proposed, Run, Split } from '#core/search/types';
import type { Metrics } from '#core/study/objective';
import { originOf } from '#core/tree/versions';
import { Dice } from '../bench/search/worlds/dice';
import type { World } from './search';

/** One scripted candidate. What it does adds to whatever tree holds it. */
export type Script = {
  effect?: number;
  growth?: number;
  /** Added to the metric `memory`, which is 100 in the baseline. */
  memory?: number;
  noise?: number;
  flagged?: boolean;
  fails?: Failure['kind'];
  /** Whether a repair mends its failure. */
  mendable?: boolean;
  proposed?: Proposed;
  /** An earlier change without which it does not apply, does not pass the checks, or beside which it does not apply. */
  needs?: number;
  uses?: number;
  clashes?: number;
  /** With a dataset: the items that it makes pass or fail. */
  fixes?: (split: Split, position: number) => boolean;
  breaks?: (split: Split, position: number) => boolean;
  ms?: number;
};

export type Setting = {
  seed?: number;
  noise?: number;
  memoryNoise?: number;
  runMs?: number;
  usd?: number;
  baseline?: Script;
  /** The noise of a run follows from its seed. */
  seeded?: boolean;
  /** Every change appends to one file, so it applies only where it was written. */
  appends?: boolean;
};

/** A world whose candidates are written out. The baseline scores 10, or passes the items whose position ends in 0 to 4. */
export function scripted(scripts: Script[], setting: Setting = {}): World {
  const dice = new Dice(setting.seed ?? 1);
  const mended = new Set<number>();
  const parents = new Map<number, Changes>();
  const usd = setting.usd ?? 0;
  let draws = 0;
  const of = (tree: Changes): Script[] => [
    setting.baseline ?? {},
    ...tree.map((change) => ({ ...scripts[change - 1], ...(mended.has(change) && { fails: undefined }) })),
  ];
  const total = (tree: Changes, key: 'effect' | 'memory' | 'noise'): number =>
    of(tree).reduce((sum, script) => sum + (script[key] ?? 0), 0);
  const conflict = (tree: Changes): Failure | null =>
    of(tree).some(
      ({ needs, clashes }) =>
        (needs && !tree.map(originOf).includes(needs)) || (clashes && tree.includes(clashes)),
    ) ||
    (setting.appends &&
      tree.some((change, at) => at > 0 && !parents.get(change)?.includes(tree[at - 1] ?? 0)))
      ? { kind: 'conflict', reason: 'both edit the same line' }
      : null;
  const passes = (tree: Changes, split: Split, position: number): number =>
    of(tree).reduce(
      (score, { fixes, breaks }) => (fixes?.(split, position) ? 1 : breaks?.(split, position) ? 0 : score),
      Number(position % 10 < 5),
    );

  return {
    propose({ candidate, parent, repair, failures }) {
      const script = scripts[candidate - 1];
      parents.set(candidate, parent);
      if (repair && script?.mendable) mended.add(candidate);
      const change: Proposed = {
        outcome: 'change',
        growth: script?.growth ?? 1,
        shown: failures?.slice(0, 10),
      };
      return {
        proposed: script ? (script.proposed ?? change) : { outcome: 'exhausted' },
        ms: script?.ms ?? 10,
        usd,
      };
    },
    run({ tree, items, seed }: Run) {
      const crash =
        of(tree).some(({ fails }) => fails === 'crash') &&
        ({ kind: 'crash', reason: 'it exited with 1' } as const);
      const failure = conflict(tree) || crash;
      if (failure) return { failure, evaluations: Number(failure.kind === 'crash') };
      const noise = (setting.noise ?? 0) + total(tree, 'noise');
      const scores = items?.positions.map((position) =>
        dice.uniform(3, ++draws) < noise ? draws % 2 : passes(tree, items.split, position),
      );
      const score = scores
        ? mean(scores)
        : 10 + total(tree, 'effect') + noise * dice.normal(1, setting.seeded ? seed : ++draws);
      const metrics: Metrics = {
        memory: 100 + total(tree, 'memory') + (setting.memoryNoise ?? 0) * dice.normal(2, ++draws),
      };
      const evaluations = scores?.length ?? 1;
      return {
        score,
        metrics,
        items: scores,
        evaluations,
        ms: evaluations * (setting.runMs ?? 10),
        usd: evaluations * usd,
      };
    },
    check: (tree) =>
      conflict(tree) ??
      (of(tree).some(({ fails, uses }) => fails === 'check' || (uses && !tree.includes(uses)))
        ? { kind: 'check', reason: 'the check `npm test` exited with 1' }
        : null),
    flagged: (candidate) => scripts[candidate - 1]?.flagged ?? false,
    clashes(tree) {
      const at = tree.findIndex((_, index) => conflict(tree.slice(0, index + 1)));
      return at < 0 ? {} : { [tree[at] as number]: conflict(tree)?.reason ?? '' };
    },
    needs: (tree) =>
      Object.fromEntries(tree.map((change) => [change, [scripts[change - 1]?.needs ?? []].flat()])),
  };
}
