import { belay } from './belay';
import { greedy } from './greedy';
import { summarise } from './result';
import { table } from './table';
import type { ScalarSpec } from './worlds/scalar';

const CANDIDATES = 100;
const WORLD: ScalarSpec = {
  name: 'overlap',
  gain: 1,
  mix: [15, 40, 45],
  dry: false,
  drift: 0,
  proposalCost: 2,
};

const VARIANTS = {
  Deterministic: { exact: true },
  'Deterministic; a third of siblings conflict': { exact: true, clashes: 1 / 3 },
  'Deterministic; all siblings conflict': { exact: true, clashes: 1 },
  Noisy: {},
};
const proposer = { repairs: false, reworks: true, tunes: false };

/** Proposals take twice as long as a run. Belay's hours include its preflight and audit; the plain loop has neither. */
export function benchOverlap(seeds: number[]): void {
  const row = table(
    'Overlap, on a simulated clock',
    'Metric',
    'Evaluator',
    'Candidates an hour, against a plain loop',
    'True gain an hour',
    'Candidates an hour, against `parallel: 1`',
    'True gain an hour',
  );
  for (const [name, variant] of Object.entries(VARIANTS)) {
    const spec = { ...WORLD, ...variant };
    const run = (exclusive: boolean, parallel?: number): ReturnType<typeof summarise> =>
      summarise(
        seeds.map((seed) =>
          belay(spec, seed, { exclusive, parallel, proposer, stop: { candidates: CANDIDATES } }),
        ),
      );
    const loops = [summarise(seeds.map((seed) => greedy(spec, seed, CANDIDATES))), run(true, 1)];
    for (const exclusive of [true, false]) {
      const ours = run(exclusive);
      const ratios = loops.flatMap(({ cost, gain }) => [
        cost / ours.cost,
        ours.gain / ours.cost / (gain / cost),
      ]);
      row(name, exclusive ? 'Exclusive' : 'Concurrent', ...ratios.map((ratio) => `${ratio.toFixed(2)}×`));
    }
  }
}
