import { count, figure } from '../../format';
import type { Estimate } from '../../statistics/estimate';
import type { Decision, Gauge } from '../gauge';
import { freshSeed } from '../random';
import { type Search, type Trial, treeOf, upward } from '../state';
import type { Run } from '../types';
import { difference } from '../words';
import { type Gate, thoroughly, thriftily } from './acceptance';
import { doubtsOf, itemsAuditor } from './auditor';
import { briefing, failures } from './briefing';
import { onCases } from './cases';
import {
  type Compared,
  compared,
  effectOf,
  improved,
  onValidation,
  type Strata,
  stratify,
  unseen,
  worsened,
} from './evidence';
import { jitterOf } from './flukes';
import { record, settle } from './learning';
import {
  deciding,
  type Entry,
  itemName,
  keyOf,
  level,
  poolSize,
  runsOn,
  sizeOfSplit,
  unsplit,
} from './record';
import { fullPass, noise, plan, survey, thrifty } from './survey';

function explain(search: Search, strata: Strata, effect: Estimate | null): string {
  const validation = onValidation(strata);
  const tally = (items: Compared[], kind: string, more = ''): string[] =>
    items.length > 0 ? [`${improved(items)} of ${count(items.length, kind)}${more}`] : [];
  const parts = [
    ...tally(strata.shown.run, 'failure', ' that it was shown'),
    ...tally(strata.fitFailures.run, 'other fit failure'),
    ...tally(validation, itemName(search), `, and worsened ${worsened(validation)}`),
  ];
  if (parts.length === 0) return `the best fails no ${itemName(search)}, so nothing could show a gain`;
  const best = upward(search, level(search));
  const net = effect?.mean ? `, which makes it ${difference(effect.mean, best)} than ${figure(best)}` : '';
  return `it improved ${parts.join(', ')}${net}`;
}

function gate(search: Search, strata: Strata, simplifies: boolean): Gate {
  if (unsplit(search)) return onCases(search, strata, simplifies);
  return thrifty(search) && !simplifies ? thriftily(search, strata) : thoroughly(search, strata, simplifies);
}

/** An item that the candidate has run already is run again on the side that has had fewer runs. */
function runsFor(search: Search, trial: Trial, entries: Entry[]): Run[] {
  const runs = new Map(trial.items?.map((answer) => [keyOf(answer), answer.runs]));
  const ofBest = entries.filter((entry) => entry.runs <= (runs.get(keyOf(entry)) ?? 0));
  const own = entries.filter((entry) => !ofBest.includes(entry));
  const seed = freshSeed(search);
  return [...runsOn(treeOf(trial), own, seed), ...runsOn(search.state.line, ofBest, seed)];
}

function decide(search: Search, trial: Trial, last: boolean): Decision {
  const { config, state } = search;
  const strata = stratify(search, trial);
  const ruling = gate(search, strata, trial.growth < 0);
  // A difference counts only against a fresh answer of the best: its recorded one may be old, or a fluke.
  const jitters = jitterOf(search) > 0;
  const unsure = (ruling === 'inert' ? [] : compared(strata))
    .filter(({ entry, gain }) => gain !== 0 && (entry.epoch !== state.epoch || (jitters && entry.runs < 2)))
    .map(({ entry }) => entry);
  const unlimited = ruling === 'keep' && config.limits.length > 0 && trial.limited.runs === 0;
  if (unsure.length > 0 || Array.isArray(ruling) || unlimited) {
    if (last) return { kind: 'discard', why: 'the budget ran out before it could be judged' };
    if (unsure.length > 0) return { kind: 'measure', runs: runsOn(state.line, unsure, freshSeed(search)) };
    if (Array.isArray(ruling)) return { kind: 'measure', runs: runsFor(search, trial, ruling) };
    return { kind: 'measure', runs: fullPass(search, treeOf(trial), true) };
  }
  const effect = effectOf(strata);
  const why = explain(search, strata, effect);
  if (ruling === 'keep' && effect)
    return {
      kind: 'keep',
      why,
      effect,
      ...(trial.growth < 0 ? { doubt: 0 } : doubtsOf(search, strata, effect)),
    };
  const unclear = ruling === 'inert' && improved(unseen(strata)) > worsened(onValidation(strata));
  return { kind: 'discard', why: unclear ? `${why}; too few to tell from chance` : why, unclear };
}

function scoreOf(search: Search, trial: Trial): ReturnType<Gauge['scoreOf']> {
  const strata = stratify(search, trial);
  const effect = trial.items ? effectOf(strata) : null;
  return {
    score: effect && upward(search, level(search) + effect.mean),
    provisional: effect !== null && onValidation(strata).length < sizeOfSplit(search, deciding(search)),
  };
}

export const itemsGauge: Gauge = {
  survey,
  plan,
  briefing,
  failures,
  record,
  decide,
  settle,
  scoreOf,
  noise,
  hasLost: () => false,
  best: (search) => upward(search, level(search)),
  fullRuns: (search) => fullPass(search, search.state.line, true),
  appetite: (search) => {
    const pool = poolSize(search, deciding(search));
    return { ample: Math.min(300, pool), least: Math.min(14, pool) };
  },
  auditor: itemsAuditor,
};
