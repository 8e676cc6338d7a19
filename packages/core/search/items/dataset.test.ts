import { expect, test } from 'vitest';
import { Simulation, searchConfig } from '#testing/search';
import { type Script, type Setting, scripted } from '#testing/search-worlds';
import type { Run, SearchConfig, Split } from '../types';

const dataset = { fit: 200, validation: 100, test: 300 };
const digit = (wanted: number) => (_: Split, position: number) => position % 10 === wanted;

function study(scripts: Script[], config: Partial<SearchConfig> = {}, setting?: Setting): Simulation {
  const stop = { candidates: scripts.length };
  return new Simulation(searchConfig({ stop, dataset, ...config }), scripted(scripts, setting));
}

function runsOf(
  { steps }: Simulation,
  keep: (step: { phase: string; candidate?: number }) => boolean,
): Run[] {
  return steps.flatMap((step) => (step.kind === 'measure' && keep(step) ? step.runs : []));
}

const size = (runs: Run[]): number => runs.flatMap(({ items }) => items?.positions ?? []).length;

test('validation decides: a gain on fit alone is discarded, as is one that breaks more than it fixes', () => {
  const { judgements, progress } = study([
    { fixes: (split) => split === 'fit' },
    { fixes: digit(5), breaks: (_, position) => position % 10 < 2 },
    { fixes: digit(6) },
    { fixes: (_, position) => position === 17 },
  ]).run();
  expect(judgements.map(({ verdict }) => verdict)).toEqual(['discard', 'discard', 'keep', 'keep']);
  expect(judgements[2]).toMatchObject({ score: 0.6, provisional: false });
  expect(judgements[0]).toMatchObject({ score: 0.5, provisional: true });
  expect(progress.splits?.map(({ split, baseline, score }) => [split, baseline, score.toFixed(3)])).toEqual([
    ['fit', 0.5, '0.605'],
    ['validation', 0.5, '0.610'],
    ['test', 0.5, '0.603'],
  ]);
  expect(progress).toMatchObject({ testLooks: 1, final: { confirmed: true, basis: '300 test items' } });
});

test.each([{ candidates: 3 }, { target: 0.6 }, { evaluations: 300 }])(
  'test is opened only at the end (%j)',
  (stop) => {
    const done = study([{ fixes: digit(5) }, { fixes: digit(6) }, ...Array(50).fill({})], { stop }).run();
    expect(done.progress.stopReason).toBe(Object.keys(stop)[0]);
    expect(runsOf(done, ({ phase }) => phase !== 'confirm').map(({ items }) => items?.split)).not.toContain(
      'test',
    );
    expect(done.progress.final?.gain).toBeGreaterThan(0.09);
  },
);

test('the proposer is pointed only at fit items that its parent fails', () => {
  const { steps } = study([{ fixes: digit(5) }, {}]).run();
  const [first = [], second = []] = steps.flatMap((step) =>
    step.kind === 'propose' ? [step.failures ?? []] : [],
  );
  expect(Math.min(first.length, second.length)).toBeGreaterThan(5);
  expect(first.filter((position) => position % 10 < 5)).toEqual([]);
  expect(second.filter((position) => position % 10 < 6)).toEqual([]);
});

test('under a cap, a candidate that fixes nothing costs a handful of items', () => {
  const done = study(Array(50).fill({}), { stop: { evaluations: 400 } }).run();
  expect(size(runsOf(done, ({ candidate }) => candidate === 1))).toBeLessThanOrEqual(10);
});

test('a stalled climb counts the failures that no change moved', () => {
  const structural = (scripts: Script[]): string | undefined =>
    study(scripts)
      .run()
      .progress.notes.find(({ kind }) => kind === 'structural')?.message;
  const mends = { fixes: digit(5) };
  const harms = { fixes: digit(6), breaks: (_: Split, position: number) => position % 10 < 3 };
  const idle = Array(5).fill({});
  // Of validation's fifty failures, ten are mended, and ten are moved by a change that is discarded.
  expect(structural([mends, harms, ...idle])).toMatch(/^30 failing items never improved/);
  expect(structural([...idle, mends])).toBeUndefined();
});

test('an empty patch still gets the baseline its test score', () => {
  const { final } = study([{}]).run().progress;
  expect(final).toMatchObject({ baseline: 0.5, score: 0.5, gain: 0, interval: [0, 0], confirmed: false });
});

test('a limit is judged on a full pass', () => {
  const scripts = [{ fixes: digit(5), memory: 1 }, { fixes: digit(6) }];
  const { progress } = study(scripts, { limits: [{ metric: 'memory', max: 'baseline' }] }).run();
  expect(progress.patch).toEqual([2]);
});

test('a dataset with no split runs every case `repeats` times, and says that it has no holdout', () => {
  const done = study([{ fixes: digit(5) }], {
    dataset: { fit: 6, validation: 0, test: 0, repeats: 3 },
  }).run();
  expect(size(runsOf(done, ({ candidate }) => candidate === 1))).toBe(18);
  expect(done.steps.find((step) => step.kind === 'propose')).toMatchObject({ failures: [5] });
  expect(done.progress.final).toMatchObject({
    score: 1,
    confirmed: false,
    basis: 'on these cases, no holdout',
  });
});

test('finalising a review looks at test again, and the look is counted', () => {
  const done = study([{ fixes: digit(5) }, { fixes: digit(6) }]).run();
  expect(
    done
      .send({ kind: 'review', rejected: [1] })
      .run()
      .send({ kind: 'finalise' })
      .run().progress,
  ).toMatchObject({
    testLooks: 2,
    final: { score: 0.6 },
  });
});

test('on a small dataset, one clean gain does not make the next look like chance', () => {
  const scripts = [5, 6, 7, 8].map((wanted) => ({ fixes: digit(wanted) }));
  const { progress } = study(scripts, { dataset: { fit: 16, validation: 12, test: 12 } }).run();
  expect(progress.patch).toEqual([1, 2, 3, 4]);
});

const few = { dataset: { fit: 8, validation: 6, test: 6 }, stop: { evaluations: 3000 } };
const mending = (...positions: number[]): Script => ({
  fixes: (split, position) => split === 'fit' && positions.includes(position),
});

test('with few failures, a fix that comes again is kept, and ever different copies are not', () => {
  // Candidates with odd numbers are shown all three failures.
  const copies = [mending(5, 6), {}, mending(6, 7), {}, mending(5, 7), {}, mending(5, 6, 7)];
  const idle = Array(8).fill({});
  expect(study([...idle, ...copies], few).run().progress.patch).toEqual([]);
  const { patch } = study([...idle, ...Array(30).fill(mending(6))], few).run().progress;
  expect(patch).toHaveLength(1);
  expect(patch[0]).toBeGreaterThan(idle.length + 1);
});

test('with few failures, a stalled climb finds the items that fail now and then', () => {
  const shown = (noise: number) =>
    new Set(
      study(Array(40).fill({}), few, { noise })
        .run()
        .steps.flatMap((step) => (step.kind === 'propose' && step.candidate > 20 ? step.failures : [])),
    );
  expect([...shown(0)].sort()).toEqual([5, 6, 7]);
  expect(shown(0.3).size).toBeGreaterThan(4);
});

const cases = { dataset: { fit: 20, validation: 0, test: 0 } };

test('with no split and no `repeats`, a deterministic task runs each case once for each candidate', () => {
  const done = study(
    [{ fixes: digit(5) }, { fixes: digit(6) }, { fixes: digit(7) }, { fixes: digit(8) }, {}],
    cases,
  ).run();
  // The first few gains are repeated, to see whether they hold.
  expect([1, 4, 5].map((number) => size(runsOf(done, ({ candidate }) => candidate === number)))).toEqual([
    22, 20, 20,
  ]);
  expect(done.progress).toMatchObject({ patch: [1, 2, 3, 4], noise: 0 });
});

test('with no split, cases that jitter are run again, so that luck is seldom kept', () => {
  const scripts = [...Array(10).fill({}), { fixes: (_: Split, position: number) => position % 10 > 6 }];
  const patches = Array.from(
    { length: 20 },
    (_, seed) => study(scripts, cases, { seed, noise: 0.1 }).run().progress.patch,
  );
  expect(patches.filter((patch) => patch.includes(11)).length).toBeGreaterThanOrEqual(19);
  expect(patches.flat().filter((change) => change !== 11).length).toBeLessThanOrEqual(0.05 * 200);
});

test.each([{ candidates: 8 }, { evaluations: 400 }])(
  'the audit drops a change that a later one made needless (%j)',
  (stop) => {
    const wide = { fixes: (_: Split, position: number) => position % 10 === 5 || position % 10 === 6 };
    const { progress, pricings } = study(
      [{ fixes: digit(5) }, wide, ...Array(6).fill({ fixes: digit(7), breaks: digit(1) })],
      { ...cases, stop },
    ).run();
    expect(progress).toMatchObject({ patch: [2], final: { score: 0.7 } });
    expect(pricings.get(1)?.reason).toContain('0 of 2 items that it had improved scored worse without it');
  },
);

test.each([{ candidates: 40 }, { evaluations: 1500 }])(
  'a split dataset gets an audit within its cap (%j)',
  (stop) => {
    const scripts = Array.from({ length: 200 }, (_, at) => ({
      fixes: (_: Split, position: number) => position % 10 >= 5 && (position * 7 + at) % 40 === 0,
    }));
    const audits = Array.from({ length: 10 }, (_, seed) => {
      const done = study(scripts, { stop, seed }, { seed, noise: 0.05 }).run();
      const [audit, climb] = ['audit', 'climb'].map((name) =>
        size(runsOf(done, ({ phase }) => phase === name)),
      );
      expect(audit).toBeLessThanOrEqual(0.3 * (climb ?? 0));
      expect(done.progress.evaluations).toBeLessThanOrEqual(stop.evaluations ?? Infinity);
      return audit;
    });
    expect(audits.filter(Boolean).length).toBeGreaterThanOrEqual(5);
  },
);
