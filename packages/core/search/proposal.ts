// The start of a candidate's path: it is proposed, and goes back to its proposer after a crash or a conflict.
import { nextParent } from './branch';
import { spentCap } from './budget';
import { gaugeOf } from './gauge';
import { parallelism } from './overlap';
import { place, type Search, type SearchState, type Trial } from './state';
import { cancel, issue } from './steps';
import type { Changes, Proposed } from './types';
import { drop } from './verdict';

/** How often one candidate is written again after a conflict. */
const MOST_REWORKS = 2;

export function openTrial(search: Search): void {
  const { config, state } = search;
  const parent = nextParent(search);
  const candidate = ++state.proposed;
  state.trials.push({
    candidate,
    stage: 'proposing',
    parent,
    on: state.line,
    epoch: state.epoch,
    ...(parent !== state.line && { branch: 'joined' }),
    reworks: 0,
    checked: false,
    growth: 0,
    shown: [],
    limited: { metrics: {}, runs: 0 },
  });
  const of = parallelism(search);
  issue(search, 'propose', {
    kind: 'propose',
    candidate,
    parent,
    ...(config.dataset && { failures: gaugeOf(search).failures(search) }),
    ...(of > 1 && { sibling: { index: (candidate - 1) % of, of } }),
  });
}

function sendBack(search: Search, trial: Trial, parent: Changes): void {
  const { candidate, shown, conflict } = trial;
  place(search, trial, parent);
  issue(search, 'propose', {
    kind: 'propose',
    candidate,
    parent,
    repair: true,
    ...(search.config.dataset && { failures: shown }),
    ...(conflict && { conflict }),
  });
}

export function repair(search: Search, trial: Trial, crash: string): void {
  sendBack(search, trial, trial.parent);
  Object.assign(trial, { stage: 'repairing', crash, epoch: -1 });
}

/** Has a trial that does not merge with the best compete with it from its own parent. */
function setApart(search: Search, trial: Trial): void {
  Object.assign(trial, { stage: 'ready', branch: 'apart' });
  delete trial.conflict;
  place(search, trial, trial.parent);
}

/** Takes in a trial that does not merge with the best. Unless it was meant as a rival, it waits to be reworked. */
export function shelve(search: Search, trial: Trial, conflict: string): void {
  const { config, state } = search;
  if (!trial.branch) state.conflicts = (state.conflicts ?? 0) + 1;
  if (trial.branch || !config.proposer.reworks || trial.reworks >= MOST_REWORKS) setApart(search, trial);
  else Object.assign(trial, { stage: 'shelved', conflict });
}

/** Asks for a shelved trial's idea again, as a change to the best. */
export function rework(search: Search, trial: Trial): void {
  if (search.state.stopReason || spentCap(search)) {
    setApart(search, trial);
    return;
  }
  trial.stage = 'reworking';
  trial.reworks++;
  sendBack(search, trial, search.state.line);
}

/** Whether a later candidate has arrived, so that giving up this one's number would leave a gap. */
export function followed({ proposed, trials }: SearchState, candidate: number): boolean {
  const unwritten = trials.filter((trial) => trial.candidate > candidate && trial.stage === 'proposing');
  return candidate + unwritten.length < proposed;
}

/** Cancels the newest proposals that have not arrived. An older one must arrive, or its number would be a gap. */
export function withdrawProposals(search: Search, from = 1): void {
  const { state } = search;
  for (let last = state.trials.at(-1); last?.candidate === state.proposed; last = state.trials.at(-1)) {
    if (last.stage !== 'proposing' || last.candidate < from) return;
    cancel(search, (step) => step.candidate === state.proposed);
    state.trials.pop();
    state.proposed--;
  }
}

export function foldProposal(search: Search, trial: Trial, proposed: Proposed): void {
  const { state } = search;
  const why = proposed.outcome === 'unusable' ? proposed.reason : 'the proposer had nothing more to try';
  if (proposed.outcome === 'change') {
    state.barren = 0;
    if (trial.stage === 'reworking') trial.parent = trial.on;
    delete trial.conflict;
    const { growth, shown = trial.shown } = proposed;
    Object.assign(trial, { stage: 'ready', cleared: false, growth, shown });
  } else if (trial.stage === 'reworking') {
    setApart(search, trial);
  } else if (trial.stage === 'repairing') {
    drop(search, trial, 'crash', `${trial.crash}. Its repair failed too: ${why}`, 'crash');
  } else if (proposed.outcome === 'unusable') {
    state.barren++;
    drop(search, trial, 'unusable', why, proposed.verdict);
  } else {
    state.stopReason ??= 'exhausted';
    if (followed(state, trial.candidate)) drop(search, trial, 'unusable', why);
    withdrawProposals(search, trial.candidate);
  }
}
