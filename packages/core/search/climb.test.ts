import { describe, expect, test } from 'vitest';
import { Simulation, searchConfig } from '#testing/search';
import { type Script, type Setting, scripted } from '#testing/search-worlds';
import type { SearchConfig } from './types';

function study(scripts: Script[], config: Partial<SearchConfig> = {}, setting?: Setting): Simulation {
  const stop = { candidates: scripts.length };
  return new Simulation(searchConfig({ stop, hasChecks: true, ...config }), scripted(scripts, setting));
}

const verdicts = ({ judgements }: Simulation): string[] =>
  judgements.toSorted((a, b) => a.candidate - b.candidate).map(({ verdict }) => verdict);
const notes = ({ progress }: Simulation): string[] => progress.notes.map(({ kind }) => kind);
const effects = (...values: number[]): Script[] => values.map((effect) => ({ effect }));

describe('preflight', () => {
  test.each([
    [{ fails: 'check' }, 'npm test'],
    [{ fails: 'crash' }, 'exited with 1'],
    [{ memory: 50 }, 'memory is 150, above its limit of 120'],
  ] as const)('refuses a baseline with %j before any proposal', (baseline, reason) => {
    const { progress, steps } = study(
      effects(1),
      { limits: [{ metric: 'memory', max: 120 }] },
      { baseline },
    ).run();
    expect(progress.refusal?.reason).toContain(reason);
    expect(steps.map(({ kind }) => kind)).not.toContain('propose');
  });

  test('says when the score does not follow the seed', () => {
    expect(notes(study([]).run())).toContain('seed');
    expect(study([], {}, { noise: 1 }).run().progress.noise).toBeGreaterThan(0);
  });

  test('tells noise that the seed sets from noise that it does not, at no extra run', () => {
    const [seeded, unseeded] = [true, false].map(
      (seeded) => study([], {}, { noise: 1, seeded }).run().progress,
    );
    expect(seeded).toMatchObject({ evaluations: 3, notes: [{ kind: 'noise' }] });
    expect(seeded?.noise).toBeGreaterThan(0);
    expect(unseeded?.notes[1]?.message).toContain('Two runs with the same BELAY_SEED differed');
  });
});

describe('with a deterministic metric', () => {
  test.each(['maximize', 'minimize'] as const)(
    'only what is better is kept, each after one run (%s)',
    (goal) => {
      const sign = goal === 'maximize' ? 1 : -1;
      const done = study(effects(...[2, -1, 0, 0.5].map((effect) => sign * effect)), { goal }).run();
      expect(verdicts(done)).toEqual(['keep', 'discard', 'discard', 'keep']);
      expect(done.progress).toMatchObject({
        patch: [1, 4],
        noise: 0,
        evaluations: 3 + 4,
        stopReason: 'candidates',
      });
      expect(done.progress.final).toMatchObject({
        baseline: 10,
        gain: 2.5,
        interval: [2.5, 2.5],
        confirmed: true,
      });
      expect(done.pricings.get(4)).toMatchObject({ effect: 0.5, interval: [0.5, 0.5] });
    },
  );

  test('a shorter candidate is kept at an equal score, but not at a worse one', () => {
    const done = study([{ growth: -3 }, { growth: -3, effect: -0.01 }]).run();
    expect(done.judgements.map(({ reason }) => reason)).toEqual([
      'Kept: 10, the same as the best, and 3 lines shorter.',
      'Discarded: 9.99 against 10, 0.01 (0.1%) worse.',
    ]);
    expect(done.progress).toMatchObject({ patch: [1], final: { gain: 0, confirmed: false } });
  });

  test('checks run only for would-be keeps, and veto them', () => {
    const done = study([{ effect: -1 }, { effect: 1, fails: 'check' }]).run();
    const checked = done.steps.flatMap((step) => (step.kind === 'measure' && step.check) || []);
    expect(checked).toEqual([[], [2]]);
    expect(done.progress).toMatchObject({ patch: [], final: { gain: 0, interval: [0, 0] } });
    expect(notes(done)).toContain('blocked');
  });

  test('a tuned candidate is always checked, and replaces a weaker sibling', () => {
    const scripts = [{ effect: 1 }, { effect: 2, clashes: 1 }, { effect: -1, fails: 'check' as const }];
    const done = study(scripts, { parallel: 3, proposer: { repairs: false, tunes: true } }).run();
    expect(done.progress.patch).toEqual([2]);
    expect(done.pricings.get(1)?.reason).toContain('Superseded by #2');
    expect(done.judgements.find(({ candidate }) => candidate === 3)?.reason).toContain('npm test');
  });

  test('a crash has no score, and goes back once to a proposer that repairs', () => {
    const scripts: Script[] = [
      { effect: 1, fails: 'crash', mendable: true },
      { effect: 1, fails: 'crash' },
    ];
    const done = study(scripts, { proposer: { repairs: true, tunes: false } }).run();
    expect(done.judgements).toMatchObject([{ verdict: 'keep' }, { verdict: 'crash', score: null }]);
    expect(done.steps.filter((step) => step.kind === 'propose' && step.repair)).toHaveLength(2);
  });

  test('a candidate that brings noise in is confirmed on a larger, fresh sample', () => {
    const { progress } = study([{ effect: 5, noise: 1 }]).run();
    const [low = 0, high = 0] = progress.final?.interval ?? [];
    expect([low < 5, 5 < high]).toEqual([true, true]);
    expect(progress.final?.basis).not.toMatch(/^3 /);
  });

  test('eight candidates that all lose are diagnosed as an optimum', () => {
    expect(notes(study(effects(...Array(8).fill(-1))).run())).toContain('optimal');
  });
});

describe('limits', () => {
  const limits = [{ metric: 'memory', max: 'baseline' as const }];

  test('a better candidate that breaks one is discarded', () => {
    const done = study([{ effect: 1, memory: 0.5 }, { effect: 1 }], { limits }).run();
    expect(verdicts(done)).toEqual(['discard', 'keep']);
    expect(done.judgements[0]?.reason).toContain("memory is 100.5, above its limit, the baseline's 100");
  });

  test('one of "baseline" allows for the noise of its metric', () => {
    const scripts = [{ effect: 1 }, { effect: 1, memory: 40 }];
    const patches = Array.from(
      { length: 40 },
      (_, seed) => study(scripts, { limits }, { seed, memoryNoise: 1 }).run().progress.patch,
    );
    expect(patches.filter((patch) => String(patch) === '1').length).toBeGreaterThanOrEqual(37);
    expect(patches.flat()).not.toContain(2);
  });
});

describe('stopping', () => {
  test.each([1, 4])('stall counts from the last keep and does not overshoot (parallel %i)', (parallel) => {
    const done = study(effects(-1, 1, ...Array(20).fill(-1)), { stop: { stall: 3 }, parallel }).run();
    expect(done.progress.stopReason).toBe('stall');
    expect(done.judgements.length).toBeLessThanOrEqual(parallel === 1 ? 5 : 6);
    expect(done.judgements.slice(-4).map(({ verdict }) => verdict)).toEqual([
      'keep',
      'discard',
      'discard',
      'discard',
    ]);
  });

  test('the target fires on reaching it, or at once when the baseline meets it', () => {
    const reached = study(effects(1, 1, 1), { stop: { target: 12 } }).run();
    expect(reached.progress).toMatchObject({ stopReason: 'target', patch: [1, 2] });
    expect(study(effects(1), { stop: { target: 10 } }).run().progress).toMatchObject({
      stopReason: 'target',
      patch: [],
    });
  });

  test('one lucky run does not fire the target', () => {
    const fired = Array.from({ length: 40 }, (_, seed) =>
      study(effects(...Array(30).fill(0)), { stop: { target: 12 } }, { seed, noise: 1 }).run(),
    ).filter(({ progress }) => progress.stopReason === 'target');
    expect(fired).toEqual([]);
  });

  test('a proposer that keeps failing ends the climb', () => {
    const broken: Script = {
      proposed: { outcome: 'unusable', verdict: 'crash', reason: 'it exited with 127' },
    };
    const done = study(Array(100).fill(broken)).run();
    expect([done.progress.stopReason, done.judgements.length]).toEqual(['exhausted', 25]);
    expect(notes(done)).toContain('proposer');
  });

  test('a dollar cap holds with the audit and the confirmation paid for', () => {
    for (let seed = 0; seed < 10; seed++) {
      const scripts = Array.from({ length: 200 }, (_, index) => ({ effect: index % 3 === 0 ? 1.5 : -1 }));
      const { progress, spent } = study(scripts, { stop: { usd: 10 } }, { seed, noise: 1, usd: 0.05 }).run();
      expect(progress).toMatchObject({ stopReason: 'usd', final: { confirmed: true } });
      expect(spent.usd).toBeLessThanOrEqual(10);
      expect(spent.usd).toBeGreaterThan(8);
    }
  });
});

describe('overlap', () => {
  test('instant proposals run one at a time, and slow ones together', () => {
    const hours = (ms: number, parallel?: number): number =>
      study(Array(60).fill({ effect: -1, ms }), { parallel, exclusive: true }, { runMs: ms / 2 }).run().spent
        .ms;
    expect(hours(50)).toBe(hours(50, 1));
    expect(hours(2000, 1) / hours(2000)).toBeGreaterThan(2.7);
  });

  test('an overtaken candidate is carried onto the new best, or competes with it if they conflict', () => {
    const done = study([{ effect: 1 }, { effect: 1 }, { effect: 5, clashes: 1 }], { parallel: 3 }).run();
    expect(done.judgements.find(({ candidate }) => candidate === 2)).toMatchObject({
      parent: [1],
      score: 12,
    });
    expect(done.judgements.find(({ candidate }) => candidate === 3)).toMatchObject({ parent: [], score: 15 });
    expect(done.progress.patch).toEqual([3]);
  });
});

describe('when every edit appends to one file', () => {
  const proposer = { repairs: false, reworks: true, tunes: false };
  const slow = (...values: number[]): Script[] => values.map((effect) => ({ effect, ms: 20_000 }));

  test('ideas that conflict are made again on the new best, and none is lost', () => {
    const done = study(slow(1, 2, -1, 3, 4, 5, 6, 7), { proposer }, { appends: true, runMs: 1000 }).run();
    expect(done.progress.final?.gain).toBe(28);
    const proposals = done.steps.filter((step) => step.kind === 'propose');
    expect(proposals).toContainEqual(
      expect.objectContaining({
        candidate: 2,
        parent: expect.arrayContaining([1]),
        conflict: 'both edit the same line',
      }),
    );
    expect(proposals.length).toBeLessThan(2 * 8);
  });

  test('the width shrinks, so that few proposals are paid for twice', () => {
    const scripts = slow(...Array.from({ length: 100 }, (_, at) => (at % 3 === 0 ? 1 : -1)));
    const done = study(scripts, { proposer }, { appends: true, runMs: 1000 }).run();
    expect(done.progress.final?.gain).toBe(34);
    expect(done.steps.filter((step) => step.kind === 'propose').length).toBeLessThan(120);
  });
});

test('a proposer that runs out leaves no gap in the numbers, whichever answer comes first', () => {
  const spent = (ms: number): Script => ({ proposed: { outcome: 'exhausted' }, ms });
  const numbers = (...scripts: Script[]): number[] =>
    study(scripts, { parallel: 3 })
      .run()
      .judgements.map(({ candidate }) => candidate)
      .sort();
  expect(numbers({ ms: 30 }, spent(10), { ms: 20 })).toEqual([1]);
  expect(numbers({ ms: 30 }, spent(20), { ms: 10 })).toEqual([1, 2, 3]);
});

describe('on a stall', () => {
  const stalled = (rival: Script): Simulation =>
    study([{ effect: 1 }, ...effects(...Array(11).fill(-1)), rival]).run();

  test('a branch from an earlier best joins the best if it merges', () => {
    const done = stalled({ effect: 0.5 });
    expect(done.steps.findLast(({ kind }) => kind === 'propose')).toMatchObject({ parent: [] });
    expect(done.progress.patch).toEqual([1, 13]);
  });

  test('a branch that conflicts replaces what it conflicts with, but only by beating it', () => {
    expect(stalled({ effect: 3, clashes: 1 }).progress).toMatchObject({ patch: [13], final: { gain: 3 } });
    expect(stalled({ effect: 0.5, clashes: 1 }).progress.patch).toEqual([1]);
  });
});

test('a candidate that beat its own parent is carried, even if the new best is far ahead of it', () => {
  const done = study([{ effect: 5 }, { effect: 1, ms: 15 }], { parallel: 2, hasChecks: false }).run();
  expect(done.progress.patch).toEqual([1, 2]);
});

describe('notes', () => {
  test('repeat neither the result nor a plan that is over', () => {
    expect(notes(study(effects(1)).run())).toEqual(['noise', 'seed']);
    expect(notes(study(effects(9), {}, { noise: 1 }).run())).toEqual(['noise', 'seed']);
  });

  test('say when the budget allowed no candidate', () => {
    expect(notes(study(effects(1), { stop: { evaluations: 3 } }).run())).toContain('starved');
  });

  test('give only advice that the study can follow', () => {
    const config = { seedless: true, proposer: { repairs: false, tunes: true } };
    const { progress } = study([{ effect: 1, fails: 'check' }], config).run();
    const text = progress.notes.map(({ message }) => message).join(' ');
    expect(text).toContain('Narrow the ranges');
    expect(text).not.toMatch(/program|BELAY_SEED/);
  });
});
