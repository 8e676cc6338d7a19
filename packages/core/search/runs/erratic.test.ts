import { expect, test } from 'vitest';
import { Simulation, searchConfig } from '#testing/search';
import { scripted } from '#testing/search-worlds';

const scripts = [0, 1, -1, 0, 0, 1, 0, -1, 0, 1].map((effect) => ({ effect }));

/** Twenty studies, on a machine that takes `loss(run)` off the score of each run. */
function studies(loss: (run: number, seed: number) => number): Simulation[] {
  return Array.from({ length: 20 }, (_, seed) => {
    const world = scripted(scripts, { seed, noise: 0.1 });
    let runs = 0;
    const run: typeof world.run = (asked) => {
      const result = world.run(asked);
      return 'score' in result ? { ...result, score: result.score - loss(runs++, seed) } : result;
    };
    return new Simulation(searchConfig({ seed, stop: { candidates: scripts.length } }), {
      ...world,
      run,
    }).run();
  });
}

test.each([
  ['slows down for good', (run: number, seed: number) => (run >= 3 + seed ? 5 : 0)],
  ['speeds up for good', (run: number, seed: number) => (run < 3 + seed ? 5 : 0)],
  ['is far slower in one run of seven', (run: number, seed: number) => ((run + seed) % 7 === 0 ? 5 : 0)],
])('the real gains, and only those, are found on a machine that %s', (_, loss) => {
  const patches = studies(loss).map(({ progress }) => String(progress.patch));
  expect(patches.filter((patch) => patch === '2,6,10').length).toBeGreaterThanOrEqual(16);
});

test('a verdict says when it rests on pairs, which a calm machine is spared', () => {
  const byPairs = (all: Simulation[]) =>
    all.filter(({ judgements }) => judgements.at(-1)?.reason.includes('in the median of')).length;
  expect(byPairs(studies((run) => (run % 7 === 0 ? 5 : 0)))).toBeGreaterThanOrEqual(16);
  expect(byPairs(studies(() => 0))).toBeLessThanOrEqual(4);
});
