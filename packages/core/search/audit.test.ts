import { expect, test } from 'vitest';
import { Simulation, searchConfig } from '#testing/search';
import { type Script, scripted } from '#testing/search-worlds';
import type { SearchConfig } from './types';

const seeds = Array.from({ length: 30 }, (_, seed) => seed);

/** On a budget the climb keeps leniently, which leaves the audit work to do. */
function study(
  scripts: Script[],
  seed: number,
  stop: SearchConfig['stop'] = { evaluations: 150 },
): Simulation {
  return new Simulation(searchConfig({ seed, stop, hasChecks: true }), scripted(scripts, { seed, noise: 1 }));
}

const mixed = (every: number): Script[] =>
  Array.from({ length: 200 }, (_, at) => ({ effect: at % every === 0 ? 3 : -(at % 2) * 2 }));
const kept = ({ judgements }: Simulation): number[] =>
  judgements.filter(({ verdict }) => verdict === 'keep').map(({ candidate }) => candidate);

test('it drops most of the luck that the climb kept, keeps the real gains, and prices them all', () => {
  const scripts = mixed(20);
  const studies = seeds.map((seed) => study(scripts, seed).run());
  const tally = (changes: number[], real: boolean): number =>
    changes.filter((change) => (scripts[change - 1]?.effect === 3) === real).length;
  const [climbed, patched] = [studies.flatMap(kept), studies.flatMap(({ progress }) => progress.patch)];
  expect(tally(patched, false)).toBeLessThan(tally(climbed, false) / 5);
  expect(tally(patched, true)).toBeGreaterThan(0.95 * tally(climbed, true));
  for (const done of studies) {
    expect(kept(done).filter((change) => !done.pricings.get(change)?.interval)).toEqual([]);
    const runs = (phase: string): number =>
      done.steps.flatMap((step) => (step.kind === 'measure' && step.phase === phase ? step.runs : [])).length;
    expect(runs('audit')).toBeLessThanOrEqual(0.3 * runs('climb'));
  }
});

test('a few gains among very many dropped changes do not bring all of those back', () => {
  const scripts = Array.from({ length: 600 }, (_, at) => ({ effect: at % 5 === 0 ? 2 : 0 }));
  const studies = seeds.slice(0, 12).map((seed) => study(scripts, seed, { evaluations: 500 }).run());
  const real = (changes: number[]): number[] => changes.filter((change) => scripts[change - 1]?.effect);
  const patched = studies.flatMap(({ progress }) => progress.patch);
  expect(real(patched).length).toBeGreaterThan(0.6 * patched.length);
  expect(real(patched).length).toBeGreaterThan(0.85 * real(studies.flatMap(kept)).length);
});

test('with no budget at stake, planted changes end with only the real ones', () => {
  const scripts = [0, 5, -4, 0, 0, 5, -4, 0, 5, 0].map((effect) => ({ effect }));
  const patches = seeds.map((seed) => String(study(scripts, seed, { candidates: 10 }).run().progress.patch));
  expect(patches.filter((patch) => patch === '2,6,9').length).toBeGreaterThanOrEqual(25);
});

test.each(['needs', 'uses'] as const)('a change that does nothing stays if a real one %s it', (tie) => {
  const scripts: Script[] = [{ effect: 0.5 }, { effect: 20, [tie]: 1 }, ...mixed(1000).slice(1)];
  const studies = seeds.map((seed) => study(scripts, seed).run()).filter((done) => kept(done).includes(2));
  expect(studies.length).toBeGreaterThan(5);
  for (const { progress } of studies)
    expect([progress.patch.slice(0, 2), progress.final?.confirmed]).toEqual([[1, 2], true]);
});

test('a simplification stays unless it is shown to harm', () => {
  const scripts: Script[] = [{ growth: -5 }, ...mixed(1000).slice(1)];
  const studies = seeds.map((seed) => study(scripts, seed).run()).filter((done) => kept(done).includes(1));
  expect(studies.filter(({ progress }) => progress.patch.includes(1)).length).toBeGreaterThan(
    0.8 * studies.length,
  );
});

test.each([false, true])('it runs when a person stops the study, unless skipped (%s)', (skipAudit) => {
  const running = study(mixed(20), 1, { evaluations: 1000 }).run(
    ({ judgements }) => judgements.length === 60,
  );
  const { steps, progress } = running.send({ kind: 'stop', reason: 'user', skipAudit }).run();
  expect(steps.some((step) => step.kind === 'measure' && step.phase === 'audit')).toBe(!skipAudit);
  expect(progress).toMatchObject({ stopReason: 'user', final: { confirmed: true } });
});
