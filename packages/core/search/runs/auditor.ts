// Audits whole runs with an on/off design, in which every run informs every change.
import { mean, median, medianAbsoluteDeviation, sumSimple as sum } from 'simple-statistics';
import { chooseDesign, designRow } from '../../statistics/design';
import { type Estimate, pooled, zOf } from '../../statistics/estimate';
import { proposalPrice } from '../budget';
import type { Auditor } from '../gauge';
import { coin } from '../random';
import { type Kept, type Search, sameTree, upward } from '../state';
import { type Observed, pair } from '../steps';
import type { Changes } from '../types';
import { estimated } from '../words';
import { doubtOf, patience } from './acceptance';
import { outlookOf, recordOf } from './record';

/** Runs left over for the pair in which the pruned patch must hold. */
const HOLD_RUNS = 2;
/** Standard errors by which a simplification must harm to be dropped. */
const HARMFUL = -2;
/** Widens the variance of an effect, for drift and for noise that is judged from few repeats. */
const ALLOWANCE = 1.5;
/** The pruned patch may lose a little, as many small effects add up; a loss of so many standard errors is clear. */
const CLEAR = 3.5;
/** The doubt that deserves another round, and the variance, in units of one run's, past which none is worth it. */
const OPEN = 0.35;
const PRECISE = 0.08;

function known({ effect, found }: Kept): Estimate {
  return found ? pooled(effect, found) : effect;
}

/** More runs for each doubt where a run is cheap against what new candidates gain. */
function appetite(search: Search, doubts: Kept[]): number {
  return HOLD_RUNS + 4 + sum(doubts.map(({ doubt }) => doubt)) * (0.5 + 4 * patience(search));
}

/** Takes on the most doubtful first. A later round goes over those that the earlier ones left open. */
function round(search: Search, tree: Changes, doubts: Kept[], units: number): ReturnType<Auditor['round']> {
  const wanted = (doubts.some(({ found }) => !found) ? 6 : 16) + 2 * doubts.length;
  const design = chooseDesign(doubts.length, Math.min(units - HOLD_RUNS, wanted));
  const precise = PRECISE * recordOf(search).noise ** 2;
  if (!design || doubts.every(({ found }) => found && found.variance < precise)) return undefined;
  const changes = doubts.slice(0, design.factors).map(({ candidate }) => candidate);
  const runs = Array.from({ length: design.rows * Math.ceil(design.passes / 2) }, (_, row) => {
    const on = designRow(design, row % design.rows);
    const side = (mirror: boolean): Changes =>
      tree.filter((change) => on[changes.indexOf(change)] !== mirror);
    if (design.passes === 1) return pair(search, 0, [side(false), side(true)]).slice(0, 1);
    // A coin sets the order: if one change always ran first, warm-up would count as its effect.
    return pair(search, coin(search), [side(false), side(true)]);
  });
  return { changes, runs: runs.flat() };
}

/** Each change's effect, with runs that lie far from what `guesses` predict pulled in: one outlier would shift them all. */
function contrasts(search: Search, changes: Changes, observed: Observed[], guesses: number[]): number[] {
  const runs = observed.map(({ tree, score }) => {
    const predicted = sum(guesses.filter((_, at) => tree.includes(changes[at] ?? 0)));
    return { tree, predicted, residual: upward(search, score) - predicted };
  });
  const residuals = runs.map(({ residual }) => residual);
  const middle = median(residuals);
  const reach = 2.2 * Math.max(recordOf(search).noise, 1.48 * medianAbsoluteDeviation(residuals));
  return changes.map((change) => {
    const signed = runs.map(({ tree, predicted, residual }) => {
      const score = predicted + Math.max(-reach, Math.min(reach, residual - middle));
      return tree.includes(change) ? score : -score;
    });
    return 2 * mean(signed);
  });
}

function weigh(search: Search, changes: Kept[], observed: Observed[]): Kept[] {
  const variance = (ALLOWANCE * 4 * recordOf(search).noise ** 2) / observed.length;
  const numbers = changes.map(({ candidate }) => candidate);
  // The climb's figures lean high, so they are only a first guess at which runs are outliers.
  const halves = changes.map((change) => known(change).mean / 2);
  const guesses = contrasts(search, numbers, observed, halves).map(
    (effect) => Math.sign(effect) * Math.max(0, Math.abs(effect) - Math.sqrt(variance)),
  );
  const effects = contrasts(search, numbers, observed, guesses);
  for (const [at, change] of changes.entries()) {
    const found = { mean: effects[at] ?? 0, variance };
    change.found = change.found ? pooled(change.found, found) : found;
    change.finding = `its effect was ${estimated(change.found)} in the audit, and ${estimated(change.effect)} in the climb`;
    change.doubt = doubtOf(search, known(change));
  }
  return changes.filter(({ doubt }) => doubt < OPEN);
}

/** The more that new candidates gain, the likelier a gain must be to earn its place. A clear finding outweighs the climb. */
function holds(search: Search, change: Kept): boolean {
  const { effect, found, simplifies } = change;
  if (simplifies) return zOf(found ?? effect) >= HARMFUL;
  // With no budget at stake, or in a climb that will go on to have many more chances, only what is near sure stays.
  const strict = !search.state.stopReason || proposalPrice(search) === Infinity;
  const likely = strict ? 0.85 : 0.38 + 0.2 * (1 - patience(search));
  return (found !== undefined && zOf(found) >= 3) || outlookOf(search, known(change)).chance > likely;
}

export const runsAuditor: Auditor = {
  appetite,
  round,
  weigh,
  holds,
  hold: (search, pruned) => pair(search, coin(search), [pruned, search.state.line]),
  loss(search, observed) {
    const signed = observed.map(({ tree, score }) => (sameTree(tree, search.state.line) ? score : -score));
    const loss = { mean: upward(search, sum(signed)), variance: 2 * recordOf(search).noise ** 2 };
    return zOf(loss) > CLEAR ? loss : null;
  },
};
