import { mean } from 'simple-statistics';
import type { StopReason } from '../study/stop';
import { auditDue } from './audit-plan';
import { affords, spentCap } from './budget';
import { gaugeOf } from './gauge';
import { parallelism } from './overlap';
import { waitingFor, waitsAtKeep, waitsToRun } from './people/waiting';
import { openTrial, rework, withdrawProposals } from './proposal';
import type { Search } from './state';
import { awaiting, cancel, measure, type Outcome } from './steps';
import { meetsTarget, reachedTarget, stopRule } from './stopping';
import { advance } from './trial';
import { drop } from './verdict';

/** Ends the climb without judging the candidates in flight. */
export function halt({ state }: Search, reason: StopReason): void {
  state.stopReason ??= reason;
  state.halted = true;
}

function abandonTrials(search: Search): void {
  withdrawProposals(search);
  cancel(search, ({ purpose }) => purpose === 'survey' || purpose === 'target');
  for (const trial of search.state.trials.filter(({ stage }) => stage !== 'proposing')) {
    cancel(search, (step) => step.candidate === trial.candidate);
    if (trial.crash && trial.stage === 'repairing') drop(search, trial, 'crash', trial.crash, 'crash');
    else drop(search, trial, 'stopped', 'the study stopped before it could be judged');
  }
}

/** Sees to it that the best is known, and fully measured if it seems to meet the target. Returns whether it is. */
function knowBest(search: Search): boolean {
  const { state } = search;
  if (waitsAtKeep(search) || awaiting(search, 'survey', 'target', 'relate')) return false;
  const gauge = gaugeOf(search);
  const survey = gauge.survey(search);
  if (survey.length > 0) {
    if (affords(search, survey))
      measure(search, 'survey', survey, { check: state.sound ? [] : [state.line] });
    else halt(search, spentCap(search) ?? 'evaluations');
    return false;
  }
  if (state.verified?.epoch !== state.epoch && meetsTarget(search, gauge.best(search))) {
    const runs = gauge.fullRuns(search);
    state.verified = { epoch: state.epoch, score: runs.length === 0 ? gauge.best(search) : null };
    if (runs.length > 0 && affords(search, runs)) {
      measure(search, 'target', runs);
      return false;
    }
  }
  if (reachedTarget(search)) halt(search, 'target');
  return !state.halted;
}

export function foldTarget(search: Search, { observed, failures }: Outcome): void {
  if (failures.length > 0) return;
  search.state.verified = { epoch: search.state.epoch, score: mean(observed.map((run) => run.score)) };
  gaugeOf(search).record(search, observed);
}

/** Advances one waiting trial. An exclusive evaluator takes one at a time, so that each starts on the newest best. */
function advanceNext(search: Search): boolean {
  const { config, state } = search;
  if (config.exclusive && awaiting(search, 'trial')) return false;
  const waiting = state.trials
    .filter((trial) => !waitsToRun(search, trial))
    .filter(
      ({ stage, candidate }) =>
        stage === 'ready' && !state.pending.some((step) => step.candidate === candidate),
    );
  const trial = waiting.find((trial) => trial.runs ?? trial.items) ?? waiting[0];
  if (trial) advance(search, trial);
  return trial !== undefined;
}

/** Reworks the oldest shelved trial once there is room. Before that it would only conflict again. */
function reworkNext(search: Search): boolean {
  const { trials } = search.state;
  const shelved = trials.filter(({ stage }) => stage === 'shelved');
  if (!shelved[0] || trials.length - shelved.length >= parallelism(search)) return false;
  rework(search, shelved[0]);
  return true;
}

function propose(search: Search): void {
  while (search.state.trials.length < parallelism(search) && !stopRule(search)) {
    const runs = gaugeOf(search).briefing(search);
    if (runs.length > 0 && affords(search, runs)) {
      measure(search, 'survey', runs);
      return;
    }
    openTrial(search);
  }
}

function idle(search: Search): boolean {
  return search.state.pending.length === 0 && waitingFor(search).length === 0;
}

export function planClimb(search: Search): void {
  const { state } = search;
  let ready = !state.halted && knowBest(search);
  while (ready && (advanceNext(search) || reworkNext(search))) ready = knowBest(search);
  if (state.halted) abandonTrials(search);
  else if (auditDue(search) && !stopRule(search)) {
    if (idle(search)) state.phase = 'audit';
  } else if (ready && !state.stopReason) {
    propose(search);
    if (idle(search)) state.stopReason = stopRule(search) ?? null;
  }
  if (state.stopReason && idle(search)) state.phase = 'audit';
}
