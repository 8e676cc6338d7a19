import { foldDesign, foldHold, planAudit } from './audit';
import { account, heldUsd } from './budget';
import { foldTarget, halt, planClimb } from './climb';
import { foldConfirm, planConfirm } from './confirm';
import { gaugeOf } from './gauge';
import { recordBaseline } from './limits';
import { foldNeeds } from './line';
import { foldClashes, foldDecision, tryMerging } from './people/decisions';
import { currentPreview, finalise } from './people/looks';
import { waitingFor } from './people/waiting';
import { foldPreflight, planPreflight } from './preflight';
import { foldProposal } from './proposal';
import { foldSurvey, realign } from './review';
import { initialState, type Search, type SearchState } from './state';
import { outcomeOf } from './steps';
import { foldTrial } from './trial';
import type { Fold, Phase, Progress, SearchConfig, SearchEvent, Spent } from './types';

export type { SearchState };

const PLANS: Record<Phase, (search: Search) => void> = {
  preflight: planPreflight,
  climb: planClimb,
  audit: planAudit,
  confirm: planConfirm,
};

function foldResult(search: Search, { id, step, result }: Extract<SearchEvent, { kind: 'result' }>): void {
  const { state } = search;
  const pending = state.pending.find((other) => other.id === id);
  if (!pending) return;
  state.pending = state.pending.filter((other) => other !== pending);
  account(search, step, result);
  const trial = state.trials.find((other) => other.candidate === pending.candidate);
  if (result.kind === 'propose' && trial) {
    foldProposal(search, trial, result.proposed);
  } else if (result.kind === 'relate' && step.kind === 'relate') {
    foldNeeds(search, step.tree, result.needs);
    foldClashes(search, step.tree, result.clashes);
    realign(search);
    tryMerging(search);
  } else if (result.kind === 'measure' && step.kind === 'measure') {
    const outcome = outcomeOf(step, result);
    recordBaseline(search, outcome.observed);
    if (trial && step.vet) trial.flagged = result.flagged;
    if (trial) foldTrial(search, trial, outcome, step.check !== undefined);
    else if (step.phase === 'preflight') foldPreflight(search, outcome);
    else if (pending.purpose === 'survey') foldSurvey(search, outcome);
    else if (pending.purpose === 'target') foldTarget(search, outcome);
    else if (pending.purpose === 'design') foldDesign(search, outcome);
    else if (pending.purpose === 'hold') foldHold(search, outcome);
    else foldConfirm(search, outcome);
  }
}

function progressOf(search: Search): Progress {
  const { phase, done, stopReason, refusal, baseline, line, withheld, final, evaluations, notes } =
    search.state;
  const noise = gaugeOf(search).noise(search);
  return {
    phase,
    done,
    stopReason,
    sinceKeep: search.state.sinceKeep,
    refusal,
    baseline,
    noise,
    patch: withheld ? [] : line,
    final,
    preview: currentPreview(search),
    waiting: waitingFor(search),
    evaluations,
    heldUsd: heldUsd(search),
    notes,
    ...(search.config.dataset && { splits: search.state.splits, testLooks: search.state.testLooks }),
  };
}

/**
 * Folds one event into the search and says what to do next. The result depends on the arguments alone.
 * It updates `state` in place: to fold an event again, load the state again.
 */
export function fold(
  config: SearchConfig,
  state: SearchState | null,
  event: SearchEvent,
  spent: Spent,
): Fold<SearchState> {
  const out = { steps: [], cancel: [], judgements: [], pricings: [] };
  const search: Search = { config, state: state ?? initialState(), spent, out };
  if (event.kind === 'result') foldResult(search, event);
  if (event.kind === 'review') foldDecision(search, event.rejected, event.ruling);
  if (event.kind === 'finalise') finalise(search);
  if (event.kind === 'stop') {
    halt(search, event.reason);
    search.state.skipAudit ||= event.skipAudit ?? false;
  }
  // A phase that ends hands over to the next within the same fold.
  for (let planned: Phase | null = null; planned !== search.state.phase && !search.state.done; ) {
    planned = search.state.phase;
    PLANS[planned](search);
  }
  return { state: search.state, ...search.out, progress: progressOf(search) };
}
