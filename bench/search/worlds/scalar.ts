import type { Changes, Measured, Run } from '#core/search/types';
import type { World } from '#testing/search';
import { Dice, UNIT_MS } from './dice';

/** Units are the noise of one run, and higher is better. A run costs 1. */
export type ScalarSpec = {
  name: string;
  /** The mean size of a gain; a loss is 1.5 times as large. */
  gain: number;
  /** The chances that a proposal gains, does nothing, or loses. */
  mix: [number, number, number];
  /** Whether gains start twice as large and shrink as the study goes on. */
  dry: boolean;
  /** The standard deviation of slow drift. */
  drift: number;
  proposalCost: number;
  /** One run in 20 is slow by an outlier, of mean size 8. */
  outliers?: boolean;
  /** A change may need the last one of its parent, and of the gains that share an idea only the best counts. */
  interacting?: boolean;
  /** The chance that a change does not merge with one that its proposer did not see. */
  clashes?: number;
  /** Runs have no noise. */
  exact?: boolean;
};

const [KIND, SIZE, NOISE, DRIFT, OUTLIER, IDEA, NEEDS, CLASH] = [1, 2, 3, 4, 5, 6, 7, 8] as const;
const PERSISTENCE = 0.97;
const IDEAS = 25;

export class ScalarWorld implements World {
  private readonly dice: Dice;
  private readonly changes: { effect: number; idea: number; needs?: number; parent: Changes }[] = [];
  private runs = 0;
  private drift: number;

  constructor(
    readonly spec: ScalarSpec,
    seed: number,
  ) {
    this.dice = new Dice(seed);
    this.drift = spec.drift * this.dice.normal(DRIFT);
  }

  propose({ candidate, parent }: { candidate: number; parent: Changes }): ReturnType<World['propose']> {
    const { dice, spec } = this;
    const fading = spec.dry ? 2 / (1 + candidate / 25) : 1;
    const scale = [spec.gain * fading, 0, -1.5 * spec.gain][dice.pick(spec.mix, KIND, candidate)] ?? 0;
    this.changes[candidate] = {
      parent,
      effect: scale * dice.exponential(SIZE, candidate),
      idea: spec.interacting && scale > 0 ? -Math.ceil(IDEAS * dice.uniform(IDEA, candidate)) : candidate,
      needs: spec.interacting && dice.uniform(NEEDS, candidate) < 0.25 ? parent.at(-1) : undefined,
    };
    return { proposed: { outcome: 'change', growth: 1 }, ms: spec.proposalCost * UNIT_MS, usd: 0 };
  }

  score(tree: Changes): number {
    const { dice, spec } = this;
    const run = ++this.runs;
    this.drift =
      PERSISTENCE * this.drift + spec.drift * Math.sqrt(1 - PERSISTENCE ** 2) * dice.normal(DRIFT, run);
    const outlier =
      spec.outliers && dice.uniform(OUTLIER, run, 1) < 0.05 ? 8 * dice.exponential(OUTLIER, run) : 0;
    return this.truth(tree) + (spec.exact ? 0 : this.drift + dice.normal(NOISE, run) - outlier);
  }

  run({ tree }: Run): ReturnType<World['run']> {
    if (Object.values(this.needs(tree)).some((needs) => needs.some((needed) => !tree.includes(needed)))) {
      return { failure: { kind: 'conflict', reason: 'it does not apply' }, evaluations: 0 };
    }
    if (this.clashing(tree))
      return { failure: { kind: 'conflict', reason: 'it does not merge' }, evaluations: 0 };
    return { score: this.score(tree), metrics: {}, evaluations: 1, ms: UNIT_MS, usd: 0 } satisfies Measured;
  }

  private clashing(tree: Changes): boolean {
    const { clashes = 0 } = this.spec;
    const change = tree.at(-1) ?? 0;
    const unseen = (other: number): boolean =>
      other !== change && !this.changes[change]?.parent.includes(other);
    return (
      clashes > 0 && tree.some((other) => unseen(other) && this.dice.uniform(CLASH, change, other) < clashes)
    );
  }

  needs(tree: Changes): Record<number, number[]> {
    if (!this.spec.interacting) return {};
    return Object.fromEntries(tree.map((change) => [change, [this.changes[change]?.needs ?? []].flat()]));
  }

  truth(tree: Changes): number {
    const best = new Map<number, number>();
    for (const change of tree) {
      const { idea = 0, effect = 0 } = this.changes[change] ?? {};
      best.set(idea, Math.max(effect, best.get(idea) ?? -Infinity));
    }
    return [...best.values()].reduce((sum, effect) => sum + effect, 0);
  }

  /** How many changes the tree would be no worse without. */
  junk(tree: Changes): number {
    const truth = this.truth(tree);
    return tree.filter((change) => this.truth(tree.filter((other) => other !== change)) >= truth - 1e-9)
      .length;
  }
}
