import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Simulation, searchConfig } from '#testing/search';
import { type Script, scripted } from '#testing/search-worlds';
import type { SearchEvent } from './types';

const maybe = <T>(value: fc.Arbitrary<T>, freq = 2): fc.Arbitrary<T | undefined> =>
  fc.option(value, { nil: undefined, freq });
const rarely = <T>(value: fc.Arbitrary<T>): fc.Arbitrary<T | undefined> =>
  fc.oneof({ arbitrary: fc.constant(undefined), weight: 7 }, { arbitrary: value, weight: 1 });
const earlier = fc.integer({ min: 1, max: 4 });

const script: fc.Arbitrary<Script> = fc.record({
  effect: fc.constantFrom(-2, 0, 0, 1, 2, 6),
  growth: fc.constantFrom(1, 1, 0, -1),
  memory: rarely(fc.constant(30)),
  noise: rarely(fc.constant(0.2)),
  fails: rarely(fc.constantFrom('crash', 'check')),
  mendable: fc.boolean(),
  proposed: rarely(
    fc.constant({ outcome: 'unusable', verdict: 'discard', reason: 'the diff is empty' } as const),
  ),
  uses: rarely(earlier),
  needs: rarely(earlier),
  clashes: rarely(earlier),
  fixes: maybe(
    fc.integer({ min: 5, max: 9 }).map((digit) => (_: string, position: number) => position % 10 === digit),
  ),
  breaks: rarely(
    fc.integer({ min: 0, max: 4 }).map((digit) => (_: string, position: number) => position % 10 === digit),
  ),
  ms: fc.constantFrom(5, 600, 3000),
});

const config = fc.record({
  seed: fc.nat(),
  goal: fc.constantFrom('maximize', 'maximize', 'minimize'),
  limits: fc.constantFrom(
    [],
    [{ metric: 'memory', max: 120 }],
    [{ metric: 'memory', max: 'baseline' as const }],
  ),
  stop: fc.record({
    candidates: maybe(fc.nat(14)),
    stall: rarely(fc.integer({ min: 1, max: 5 })),
    target: rarely(fc.constantFrom(0.7, 14)),
    evaluations: maybe(fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 900 }))),
    usd: rarely(fc.constantFrom(0.01, 1, 10)),
    time: rarely(fc.constantFrom(0.1, 10)),
  }),
  parallel: maybe(fc.integer({ min: 1, max: 4 })),
  proposer: fc.record({ repairs: fc.boolean(), reworks: fc.boolean(), tunes: fc.boolean() }),
  hasChecks: fc.constant(true),
  exclusive: fc.boolean(),
  dataset: fc.constantFrom(
    undefined,
    undefined,
    { fit: 60, validation: 40, test: 50 },
    { fit: 0, validation: 10, test: 0 },
    { fit: 8, validation: 0, test: 0, repeats: 2 },
  ),
});

const intervention: fc.Arbitrary<SearchEvent> = fc.oneof(
  fc.record({ kind: fc.constant('stop'), reason: fc.constant('user'), skipAudit: fc.boolean() }),
  fc.record({ kind: fc.constant('review'), rejected: fc.uniqueArray(fc.integer({ min: 1, max: 8 })) }),
  fc.record({ kind: fc.constant('review'), rejected: fc.uniqueArray(earlier) }),
);

test('whatever happens, a study ends, keeps its caps, and gives each candidate one verdict', () => {
  const interventions = fc.array(fc.tuple(fc.nat(30), intervention), { maxLength: 3 });
  const scripts = fc.array(script, { minLength: 14, maxLength: 14 });
  const property = fc.property(
    config,
    scripts,
    interventions,
    fc.constantFrom(0, 0.1, 1),
    (config, scripts, events, noise) => {
      const world = scripted(scripts, { noise, usd: 0.01, memoryNoise: noise });
      const simulation = new Simulation(
        { ...config, stop: { ...config.stop, candidates: config.stop.candidates ?? 14 } },
        world,
      );
      for (const [after, event] of events) {
        const due = simulation.steps.length + after;
        simulation.run(({ steps }) => steps.length >= due);
        expect(JSON.parse(JSON.stringify(simulation.state))).toEqual(simulation.state);
        simulation.send(event);
      }
      const { progress, judgements, steps, flights } = simulation.run(({ steps }) => steps.length > 2000);
      expect([progress.done, flights]).toEqual([true, []]);
      const arrived = new Set(steps.flatMap((step) => (step.kind === 'propose' ? step.candidate : [])));
      const numbers = Array.from({ length: arrived.size }, (_, index) => index + 1);
      expect(judgements.map(({ candidate }) => candidate).sort((a, b) => a - b)).toEqual(numbers);
      expect(judgements.map(({ reason }) => reason).join()).not.toMatch(/NaN|Infinity|undefined|null/);
      expect(
        JSON.stringify([progress.notes, [...simulation.pricings.values()].map(({ reason }) => reason)]),
      ).not.toMatch(/NaN|Infinity|undefined/);
      if (progress.stopReason === 'candidates') expect(arrived.size).toBe(simulation.config.stop.candidates);
      expect(progress.evaluations).toBeLessThanOrEqual(config.stop.evaluations ?? Infinity);
      expect(world.check?.(progress.patch)).toBeNull();
      const review = events.findLast(([, event]) => event.kind === 'review');
      if (review)
        expect(progress.patch.filter((change) => simulation.state?.rejected.includes(change))).toEqual([]);
      if (progress.final && progress.patch.length > 0) {
        expect(steps).toContainEqual(expect.objectContaining({ phase: 'confirm', check: [progress.patch] }));
      }
    },
  );
  fc.assert(property, { seed: 1, endOnFailure: true, numRuns: 400 });
});

test('with one proposal at a time, timing changes nothing', () => {
  const outcome = (ms: number): unknown => {
    const scripts = [1, 0, -1, 3, 0.5, 0].map((effect) => ({ effect, ms }));
    const config = searchConfig({ parallel: 1, stop: { candidates: 6, time: '8h' } });
    const { judgements, progress } = new Simulation(
      config,
      scripted(scripts, { noise: 0.5, runMs: 5000 / ms }),
    ).run();
    return [judgements, progress];
  };
  expect(outcome(5000)).toEqual(outcome(1));
});

test('the state stays small and level over 10,000 candidates, though luck keeps a fifth of them', () => {
  const scripts = Array.from({ length: 10_100 }, (_, at) => ({
    effect: at % 50 === 0 && at < 1000 ? 4 : -(at % 2),
  }));
  const simulation = new Simulation(
    searchConfig({ stop: { evaluations: 50_000 } }),
    scripted(scripts, { noise: 1 }),
  );
  for (const candidates of [100, 1000, 10_000]) {
    simulation.run(({ judgements }) => judgements.length >= candidates);
    expect(JSON.stringify(simulation.state).length).toBeLessThan(30_000);
  }
  const kept = simulation.judgements.filter(({ verdict }) => verdict === 'keep');
  expect(kept.length).toBeGreaterThan(1000);
  const { progress, pricings } = simulation.send({ kind: 'stop', reason: 'user' }).run();
  expect(kept.filter(({ candidate }) => !pricings.has(candidate))).toEqual([]);
  expect(progress.patch.filter((change) => scripts[change - 1]?.effect === 4).length).toBeGreaterThanOrEqual(
    19,
  );
});

test('the state does not grow much with the number of items', () => {
  const dataset = { fit: 100_000, validation: 100_000, test: 10 };
  const config = searchConfig({ stop: { candidates: 60 }, dataset });
  const { state } = new Simulation(config, scripted(Array(60).fill({}), { noise: 0.1 })).run();
  expect(JSON.stringify(state).length).toBeLessThan(190_000);
});
