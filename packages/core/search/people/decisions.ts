import { originOf } from '../../tree/versions';
import { price } from '../line';
import { foldReview, realign } from '../review';
import { type Kept, type Search, sameTree, type Trial } from '../state';
import { awaiting, issue } from '../steps';
import type { Changes, Ruling } from '../types';
import { drop } from '../verdict';
import { sentence } from '../words';
import { awaitApproval, noteWithheld } from './flagged';
import { peopleOf } from './record';

const UNPRICED = { simplifies: false, effect: { mean: 0, variance: 0 }, unpriced: true } as const;

function versionsOf({ state }: Search, candidate: number): Kept[] {
  return state.kept.filter((change) => originOf(change.candidate) === candidate);
}

/** Makes room in the keeps for what a person approves. A newcomer goes last, so a conflict is laid on it. */
function admit(search: Search, candidate: number, approved: number): void {
  const { state } = search;
  const chosen = { chosen: true, doubt: 0, needs: null, out: 'unchosen' } as const;
  const flagged = peopleOf(search).flagged.find((change) => change.candidate === candidate);
  let [whole] = versionsOf(search, candidate);
  if (!whole) {
    const finding = `a person ${flagged ? 'approved it with its flags' : 'rescued it'}`;
    whole = { ...(flagged ?? UNPRICED), ...chosen, candidate, finding };
    state.kept.push(whole);
    if (flagged) state.sinceKeep = 0;
  } else if (whole.out === 'pruned' || whole.out === 'superseded') {
    Object.assign(whole, { chosen: true, finding: 'a person rescued it' });
  }
  if (state.kept.some((change) => change.candidate === approved)) return;
  const finding = `a person took their own version of it${whole.unpriced ? '' : '; the effect is that of the whole change'}`;
  state.kept.splice(state.kept.indexOf(whole) + 1, 0, { ...whole, ...chosen, candidate: approved, finding });
}

/** Puts the approved version of a change in the line and takes its others out. Returns whether any moved. */
function choose(search: Search, candidate: number, approved: number | null): boolean {
  if (approved !== null) admit(search, candidate, approved);
  const moved = versionsOf(search, candidate).filter((change) => {
    const { out } = change;
    if (change.candidate === approved) change.out = null;
    else if (change.chosen || approved !== null) change.out = 'unchosen';
    else if (out === 'unchosen') change.out = null;
    return change.out !== out;
  });
  return moved.length > 0;
}

function ruleOnTrial(search: Search, trial: Trial, { decision }: Ruling): void {
  if (decision === 'approve') trial.cleared = true;
  if (decision === 'reject') drop(search, trial, 'stopped', 'a reviewer rejected it before it ran');
}

function ruleOnChange(search: Search, { candidate, decision, version = candidate }: Ruling): void {
  const { state } = search;
  const people = peopleOf(search);
  const approved = decision === 'approve' ? version : null;
  if (decision) people.asked = people.asked.filter((other) => other !== candidate);
  people.undecided = people.undecided.filter((other) => other !== candidate);
  noteWithheld(search);
  if (choose(search, candidate, approved)) {
    for (const change of state.kept) if (change.out === 'broken') change.out = null;
    realign(search);
  }
  const flagged = people.flagged.find((change) => change.candidate === candidate);
  const [whole = flagged, ...versions] = versionsOf(search, candidate);
  const taken = [whole, ...versions].find((change) => change?.candidate === approved);
  if (taken?.chosen && state.line.includes(taken.candidate))
    price(search, taken, `In the patch: ${taken.finding}.`);
  else if (whole && decision === 'reject') price(search, whole, 'Rejected in review.');
  else if (flagged && !decision) awaitApproval(search, flagged);
  else if (whole?.chosen && !decision) price(search, whole, 'Out of the patch: its rescue was undone.');
}

/** Nothing is measured on a line that a person put together until a worker has merged it. */
export function tryMerging(search: Search): void {
  const { line } = search.state;
  const people = peopleOf(search);
  people.unmerged &&= line.length > 0;
  if (people.unmerged && !awaiting(search, 'relate')) issue(search, 'relate', { kind: 'relate', tree: line });
}

/** Leaves out the changes that did not merge, until the next decision. What remains is merged again. */
export function foldClashes(search: Search, tree: Changes, clashes: Record<number, string> = {}): void {
  const { state } = search;
  if (!sameTree(tree, state.line)) return;
  peopleOf(search).unmerged = Object.keys(clashes).length > 0;
  for (const change of state.kept) {
    const clash = clashes[change.candidate];
    if (!clash) continue;
    change.out = 'broken';
    price(search, change, sentence(`Out of the patch: ${clash}`));
  }
}

export function foldDecision(search: Search, rejected: number[], ruling?: Ruling): void {
  const { state } = search;
  const { epoch } = state;
  const trial = state.trials.find(({ candidate }) => candidate === ruling?.candidate);
  foldReview(search, rejected);
  if (ruling && trial) ruleOnTrial(search, trial, ruling);
  else if (ruling) ruleOnChange(search, ruling);
  if (state.epoch !== epoch && state.kept.some(({ chosen }) => chosen)) peopleOf(search).unmerged = true;
  tryMerging(search);
}
