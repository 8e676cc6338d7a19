import { count, figure } from '../format';
import { zOf } from '../statistics/estimate';
import { failing } from './items/record';
import { note, type Search } from './state';
import { BARREN_STREAK } from './stopping';
import type { Final } from './types';

/** Candidates that must have been measured, none of them kept, before the target is said to be at its best. */
const CONVINCING = 8;
/** Changes that a failure must have outlasted, and the climb gone without a keep, before it is called structural. */
const FAIR_TRIES = 5;
/** Standard errors at which a gain is confirmed four times out of five. */
export const DETECTABLE = 2.8;

function share({ state }: Search, dropped = 0): string | null {
  return dropped >= Math.max(2, state.proposed / 4)
    ? `${dropped} of ${count(state.proposed, 'candidate')}`
    : null;
}

function optimal({ config, state }: Search): string | null {
  const { worse = 0, unclear = 0 } = state.dropped;
  if (state.people?.flagged.length || state.kept.length > 0 || worse < CONVINCING || unclear > worse / 4)
    return null;
  const remedy = config.proposer.tunes
    ? 'wider ranges, or other parameters'
    : 'another program, or more editable files';
  return `None of ${count(worse + unclear, 'measured candidate')} beat the baseline. It may already be the best that this proposer can reach: try ${remedy}.`;
}

function hidden(search: Search, { gain, interval, confirmed }: Final, sample: number): string | null {
  const unit = search.config.dataset ? 'items' : 'pairs of runs';
  if (confirmed) return null;
  if (gain > 0) {
    const z = zOf({ mean: gain, variance: ((interval[1] - interval[0]) / 4) ** 2 });
    const needed = Math.ceil(sample * Math.max(2, (DETECTABLE / z) ** 2));
    return `Noise hides a gain as small as ${figure(gain, 2)}. If it is real, about ${needed.toLocaleString('en-US')} ${unit} would show it, against the ${sample} measured.`;
  }
  const unclear = share(search, search.state.dropped.unclear);
  const remedy = search.config.dataset
    ? 'Four times the items'
    : 'An evaluator that averages four times the runs';
  return (
    unclear &&
    `${unclear} looked better by less than noise explains. ${remedy} would show gains half as large.`
  );
}

function blocked(search: Search): string | null {
  const { check = 0, limit = 0 } = search.state.dropped;
  if (check + limit === 0 || check + limit < search.state.kept.length) return null;
  const causes = [
    check > 0 && `a check stopped ${count(check, 'candidate')}`,
    limit > 0 && `a limit stopped ${count(limit, 'candidate')}`,
  ];
  const remedy = search.config.proposer.tunes
    ? 'Narrow the ranges'
    : 'Say in the program what must not change';
  return `The climb was held back: ${causes.filter(Boolean).join(' and ')}. ${remedy}, or relax the rule if it is too strict.`;
}

function proposer(search: Search): string | null {
  const { barren, dropped } = search.state;
  if (barren >= BARREN_STREAK)
    return `The proposer gave nothing that could be measured ${barren} times running. Its last replies show why.`;
  const failed = share(search, (dropped.crash ?? 0) + (dropped.unusable ?? 0));
  return failed && `${failed} crashed or gave nothing new to measure. Their reasons say why.`;
}

function starved({ state }: Search): string | null {
  const { proposed, stopReason } = state;
  return proposed === 0 && (stopReason === 'evaluations' || stopReason === 'usd' || stopReason === 'time')
    ? `After the baseline, \`stop.${stopReason}\` left too little to judge one candidate. Raise it.`
    : null;
}

function overfit(search: Search): string | null {
  const { splits } = search.state;
  const [fit, test] = ['fit', 'test'].map((name) => splits.find(({ split }) => split === name));
  if (!fit || !test || search.state.final === null) return null;
  const gain = (search.config.goal === 'maximize' ? 1 : -1) * (fit.score - fit.baseline);
  const { interval, gain: tested } = search.state.final;
  if (gain <= Math.max(interval[1], 2 * tested) || gain <= 0) return null;
  return `The patch gains ${figure(gain, 3)} on fit items but ${figure(tested, 3)} on test: much of it is particular to the items that the proposer saw.`;
}

function structural(search: Search): string | null {
  if (!search.state.items || search.state.sinceKeep < FAIR_TRIES) return null;
  const tried = [...failing(search, 'fit'), ...failing(search, 'validation')].filter(
    ({ misses = 0 }) => misses === null || misses >= FAIR_TRIES,
  );
  const unmoved = tried.filter(({ misses, swung }) => misses !== null && !swung).length;
  if (unmoved === 0 || unmoved < tried.length / 4) return null;
  return `${count(unmoved, 'failing item')} never improved under any change, in ${FAIR_TRIES} tries or more. Such failures tend to be structural, not tunable: look for wrong expected answers, or a need that the editable files cannot meet.`;
}

/** Says why the study got no further. `sample` is how many pairs of runs or items the final figure rests on. */
export function diagnose(search: Search, final: Final, sample: number): void {
  note(search, 'optimal', optimal(search));
  note(search, 'hidden', hidden(search, final, sample));
  note(search, 'blocked', blocked(search));
  note(search, 'proposer', proposer(search));
  note(search, 'starved', starved(search));
  note(search, 'structural', structural(search));
  note(search, 'overfit', overfit(search));
}
