import { median } from 'simple-statistics';
import { count, figure } from '../../format';
import { type Estimate, meanOf, same, zOf } from '../../statistics/estimate';
import { proposalPrice } from '../budget';
import type { Decision, Gauge } from '../gauge';
import { type Search, sameTree, type Trial, treeOf, upward } from '../state';
import { type Observed, pair } from '../steps';
import { difference } from '../words';
import { accept, doubtOf, ROUT, thorough } from './acceptance';
import { runsAuditor } from './auditor';
import { byPairs, erratic, medianGain } from './erratic';
import {
  type RunsEvidence,
  recordBest,
  recordCandidate,
  recordDrift,
  recordGap,
  recordKeep,
  recordOf,
} from './record';
import { plan, repeat, survey } from './survey';

/** Runs whose mean counts as a full measurement of a noisy metric. */
const FULL_RUNS = 4;

function record(search: Search, observed: Observed[], trial?: Trial): void {
  const { line, epoch } = search.state;
  const best = recordOf(search);
  for (const run of observed) {
    const score = upward(search, run.score);
    recordDrift(best);
    if (trial?.runs && sameTree(run.tree, treeOf(trial))) {
      for (const previous of trial.runs.scores.slice(-1)) recordGap(best, score, previous);
      trial.runs.scores.push(score);
    } else if (sameTree(run.tree, line)) {
      if (best.epoch !== epoch) Object.assign(best, { epoch, runs: 0, step: null });
      if (run.seed === best.first?.seed) best.first.gap = score - best.first.score;
      best.first ??= { seed: run.seed, score };
      recordBest(best, score);
    }
  }
  const [own, other] = [trial && treeOf(trial), line].map((tree) =>
    observed.find((run) => tree && sameTree(run.tree, tree)),
  );
  if (own && other) trial?.runs?.gains.push(upward(search, own.score - other.score));
}

function effectOf({ scores, against }: RunsEvidence, noise: number): Estimate {
  const { mean } = meanOf(scores);
  return {
    mean: same(mean, against.mean) ? 0 : mean - against.mean,
    variance: noise ** 2 * (1 / scores.length + against.variance),
  };
}

function byMedian(search: Search): boolean {
  return thorough(search) && erratic(recordOf(search));
}

/** `runs` counts those that the effect rests on, or their pairs. */
type Reading = { score: number; effect: Estimate; runs: number; ofPairs: boolean };

/** What a candidate's runs say of its score and its effect. */
function reading(search: Search, evidence: RunsEvidence): Reading {
  const { scores, gains } = evidence;
  const record = recordOf(search);
  const ofPairs = byMedian(search) && gains.length > 0;
  return ofPairs
    ? { score: median(scores), effect: medianGain(record, gains), runs: gains.length, ofPairs }
    : { score: meanOf(scores).mean, effect: effectOf(evidence, record.noise), runs: scores.length, ofPairs };
}

function explain(search: Search, evidence: RunsEvidence): string {
  const { noise } = recordOf(search);
  const { score: own, effect, runs, ofPairs } = reading(search, evidence);
  const [score, best] = [
    upward(search, own),
    upward(search, ofPairs ? own - effect.mean : evidence.against.mean),
  ];
  if (noise === 0 && effect.mean === 0) return `${figure(score)}, the same as the best`;
  const digits = figure(score) === figure(best) ? 8 : 4;
  const compared = `${figure(score, digits)} against ${figure(best, digits)}, ${difference(effect.mean, best)}`;
  if (noise === 0) return compared;
  return ofPairs
    ? `${compared} in the median of ${count(runs, 'pair')} of runs; noise is ${figure(noise, 2)}, with outliers`
    : `${compared} in ${count(runs, 'run')}; noise is ${figure(noise, 2)}`;
}

function decide(search: Search, trial: Trial, last: boolean): Decision {
  const { line, epoch } = search.state;
  const { level, noise } = recordOf(search);
  const paired = byMedian(search);
  const more = (alone: boolean, index: number): Decision => ({
    kind: 'measure',
    runs: alone && !paired ? repeat(search, treeOf(trial), 1) : pair(search, index, [treeOf(trial), line]),
  });
  const evidence = trial.runs;
  if (!evidence?.scores.length) {
    trial.runs = { scores: [], against: level, gains: [] };
    return last ? { kind: 'discard', why: 'the budget ran out before it could be measured' } : more(true, 0);
  }
  if (trial.epoch === epoch) evidence.against = level;
  const { effect, runs } = reading(search, evidence);
  const hearing = { effect, runs, simplifies: trial.growth < 0, last };
  const kind = paired ? byPairs(recordOf(search), evidence.gains, hearing) : accept(search, hearing);
  if (kind === 'measure')
    return more(level.variance * runs < 1 && (runs >= 2 || proposalPrice(search) < Infinity), runs);
  const why = explain(search, evidence);
  if (kind === 'discard') return { kind, why, unclear: noise > 0 && zOf(effect) > 1 };
  const simpler = trial.growth < 0 ? `, and ${count(-trial.growth, 'line')} shorter` : '';
  const close = effect.mean < 0 && !simpler ? '. That is too close to call, so the audit will decide' : '';
  return { kind, why: why + simpler + close, effect, doubt: doubtOf(search, effect) };
}

/** The runs since the newest keep have sharpened its effect, at no cost. */
function reprice(search: Search): void {
  const { step, noise } = recordOf(search);
  const newest = search.state.kept.at(-1);
  if (!step || !newest || newest.priced || noise === 0 || byMedian(search)) return;
  const variance = noise ** 2 * (step.after.variance + step.before.variance);
  newest.effect = { mean: step.after.mean - step.before.mean, variance };
  newest.doubt = doubtOf(search, newest.effect);
}

function settle(search: Search, trial: Trial, kept: boolean): void {
  const best = recordOf(search);
  if (!trial.runs?.scores.length || trial.epoch !== search.state.epoch || best.epoch !== trial.epoch) return;
  best.routed = zOf(effectOf(trial.runs, best.noise)) < ROUT;
  const level = recordCandidate(best, trial.runs.scores);
  reprice(search);
  if (kept) recordKeep(best, trial.runs, level);
  if (kept && !sameTree(trial.on, search.state.line)) best.step = null;
}

export const runsGauge: Gauge = {
  survey,
  plan,
  record,
  decide,
  settle,
  briefing: () => [],
  failures: () => [],
  hasLost: (search, trial) => !!trial.runs?.scores.length && decide(search, trial, false).kind === 'discard',
  scoreOf: (search, { runs }) => ({
    score: runs?.scores.length ? upward(search, reading(search, runs).score) : null,
    provisional: !!runs?.scores.length && recordOf(search).noise > 0 && runs.scores.length < FULL_RUNS,
  }),
  noise: (search) => recordOf(search).noise || (recordOf(search).gaps.length > 0 ? 0 : null),
  best: (search) => upward(search, recordOf(search).level.mean),
  fullRuns: (search) => repeat(search, search.state.line, recordOf(search).noise > 0 ? FULL_RUNS : 0),
  appetite: (search) => ({ ample: recordOf(search).noise > 0 ? FULL_RUNS : 1, least: 1 }),
  auditor: runsAuditor,
};
