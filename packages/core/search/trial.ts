// The middle of a candidate's path: it is measured until it has earned a verdict.
import { affords } from './budget';
import { gaugeOf } from './gauge';
import { brokenLimit, limitedOf } from './limits';
import { standing } from './line';
import { vet } from './people/flagged';
import { repair, shelve } from './proposal';
import { place, type Search, sameTree, type Trial, treeOf } from './state';
import { measure, type Outcome } from './steps';
import type { Failure } from './types';
import { drop, keep } from './verdict';
import { numbered } from './words';

/** Takes a trial that waits for nothing one step on: to a measurement, to its checks, or to its verdict. */
export function advance(search: Search, trial: Trial): void {
  const { config, state } = search;
  const gauge = gaugeOf(search);
  const { candidate } = trial;
  trial.cleared = true;
  const behind = trial.epoch !== state.epoch || state.rejected.some((change) => trial.on.includes(change));
  // What has already lost to an earlier best is not carried.
  if (behind && !gauge.hasLost(search, trial)) catchUp(search, trial);
  let decision = gauge.decide(search, trial, false);
  if (decision.kind === 'measure' && !affords(search, decision.runs))
    decision = gauge.decide(search, trial, true);
  const check = trial.checked ? [] : [treeOf(trial)];
  const broken = brokenLimit(search, trial.limited);
  if (decision.kind === 'measure') {
    measure(search, 'trial', decision.runs, { candidate, check: config.proposer.tunes ? check : [] });
  } else if (decision.kind === 'discard') {
    drop(search, trial, decision.unclear ? 'unclear' : 'worse', decision.why);
  } else if (broken) {
    drop(search, trial, 'limit', `${broken}, although it scored ${decision.why}`);
  } else if (config.vets && trial.flagged === undefined) {
    vet(search, trial, decision.effect);
  } else if (config.hasChecks && !trial.checked) {
    measure(search, 'trial', [], { candidate, check });
  } else {
    keep(search, trial, decision);
  }
}

/**
 * Moves a trial whose parent was overtaken onto the new best. Tuned values overwrite each other,
 * so such a candidate stays on its own parent and competes with the best from there, as does one that conflicts.
 */
function catchUp(search: Search, trial: Trial): void {
  const { config, state } = search;
  const apart = config.proposer.tunes || trial.branch === 'apart';
  const on = apart && standing(search, trial.parent) ? trial.parent : state.line;
  if (sameTree(on, trial.on)) trial.epoch = state.epoch;
  else place(search, trial, on);
}

export function foldTrial(
  search: Search,
  trial: Trial,
  { observed, failures }: Outcome,
  checked: boolean,
): void {
  const tree = treeOf(trial);
  const failure = failures.find((other) => sameTree(other.tree, tree));
  if (failure) {
    fail(search, trial, failure);
    return;
  }
  if (failures[0] && trial.stumbled) {
    drop(
      search,
      trial,
      'stopped',
      `it could not be compared with the best, which failed twice: ${failures[0].reason}`,
    );
    return;
  }
  if (failures[0]) trial.stumbled = true;
  trial.checked ||= checked;
  const own = observed.filter((run) => sameTree(run.tree, tree));
  trial.limited = limitedOf(search, own, trial.limited);
  gaugeOf(search).record(search, observed, trial);
}

function fail(search: Search, trial: Trial, { kind, reason }: Failure): void {
  if (kind === 'conflict' && !sameTree(trial.on, trial.parent) && standing(search, trial.parent)) {
    shelve(search, trial, reason);
  } else if (kind === 'conflict') {
    const since = trial.on.filter((change) => !trial.parent.includes(change));
    const cause =
      since.length > 0 ? `${numbered(since)}, kept since it was proposed` : 'the best as it now stands';
    drop(search, trial, 'conflict', `it conflicts with ${cause}: ${reason}`);
  } else if (kind === 'check') {
    drop(search, trial, 'check', reason);
  } else if (search.config.proposer.repairs && !trial.crash && search.state.stopReason === null) {
    repair(search, trial, reason);
  } else {
    drop(search, trial, 'crash', reason, 'crash');
  }
}
