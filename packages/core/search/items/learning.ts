// What the record takes from each run, and from each candidate that has its verdict.
import { same } from '../../statistics/estimate';
import { type Search, sameTree, type Trial, treeOf } from '../state';
import type { Observed } from '../steps';
import { chancesOf } from './belief';
import { type Compared, compared, onValidation, stratify, unseen, worsened } from './evidence';
import { answersOf, type Entry, keyOf, recordOf, type Scored, unsplit } from './record';
import { recordEcho, scarce } from './scarce';
import { thrifty } from './survey';

/** How much of what is known of an item's steadiness outlasts a keep, which shifts every item a little. */
const REMEMBERED = 0.75;

/** Tallies are rounded, as each is stored for every item. */
function short(tally: number): number {
  return Math.round(100 * tally) / 100;
}

/** Takes one more run of the same code on an item into its mean, and into what is known of jitter. */
function rerun(search: Search, earlier: Scored, score: number): Scored {
  const { jitter } = recordOf(search);
  const runs = earlier.runs + 1;
  jitter.reruns++;
  if (same(score, earlier.score)) return { score, runs };
  jitter.squares += (2 * (score - earlier.score) ** 2 * earlier.runs) / runs;
  return { score: earlier.score + (score - earlier.score) / runs, runs };
}

/** An item whose score has just changed is taken to be near the edge, and so likely to move again. */
function update(entry: Entry, { score, runs }: Scored, epoch: number): void {
  if (!same(score, entry.score)) Object.assign(entry, { tried: 1, moved: 0.5, swung: true });
  Object.assign(entry, { score, runs, epoch });
}

function recordBest(search: Search, run: Observed): void {
  const record = recordOf(search);
  const { epoch } = search.state;
  for (const answer of answersOf(search, run)) {
    const { split, position, score } = answer;
    const entry = record[split].find((other) => other.position === position);
    record.range = [Math.min(score, record.range?.[0] ?? score), Math.max(score, record.range?.[1] ?? score)];
    if (!entry) {
      record[split].push({ ...answer, epoch, runs: 1, tried: 0, moved: 0, shown: 0, resisted: 0 });
    } else if (entry.epoch !== epoch) {
      entry.tried = short(entry.tried + 0.6);
      update(entry, { score, runs: same(score, entry.score) ? 2 : 1 }, epoch);
    } else if (!run.reuse) {
      // An item that fails now and then tells nothing of unseen ones; but with no split, it is worth mending.
      const mean = rerun(search, entry, score);
      update(entry, unsplit(search) || same(score, entry.score) ? mean : { score, runs: 2 }, epoch);
    }
  }
}

function recordTrial(search: Search, trial: Trial, run: Observed): void {
  const record = recordOf(search);
  const answers = new Map(trial.items?.map((answer) => [keyOf(answer), answer]));
  for (const answer of answersOf(search, run)) {
    const earlier = answers.get(keyOf(answer));
    const entry = record[answer.split].find(({ position }) => position === answer.position);
    const best = entry?.score ?? 0;
    if (entry && answer.score > best) entry.misses = null;
    if (!earlier) answers.set(keyOf(answer), { ...answer, runs: 1 });
    if (!earlier || run.reuse) continue;
    if (earlier.score > best) record.jitter.rechecks++;
    if (earlier.score > best && answer.score <= best) record.jitter.undone++;
    if (earlier.score > best ? answer.score <= best : earlier.score < best && answer.score >= best)
      earlier.flaky = true;
    Object.assign(earlier, rerun(search, earlier, answer.score));
  }
  trial.items = [...answers.values()];
}

export function record(search: Search, observed: Observed[], trial?: Trial): void {
  for (const run of observed) {
    if (sameTree(run.tree, search.state.line)) recordBest(search, run);
    if (trial && sameTree(run.tree, treeOf(trial))) recordTrial(search, trial, run);
  }
}

function countFlukes(search: Search, items: Compared[], weight: number): void {
  for (const { entry, gain, answer } of items) {
    for (const tally of [entry, recordOf(search).flukes]) {
      tally.tried = short(tally.tried + weight);
      if (gain > 0 || answer.flaky) tally.moved = short(tally.moved + weight);
    }
  }
}

export function settle(search: Search, trial: Trial, kept: boolean): void {
  const { fit, validation } = recordOf(search);
  const { epoch } = search.state;
  if (trial.epoch !== epoch || !trial.items) return;
  const strata = stratify(search, trial);
  const shown = strata.shown.run;
  if (scarce(search)) recordEcho(search, strata, kept);
  // Its moves were flukes to the extent that it seems to do nothing. A keep that broke no item of a full pass is believed.
  if (!kept || thrifty(search) || worsened(onValidation(strata)) > 0) {
    const { inert, real } = chancesOf(search, strata);
    countFlukes(search, unseen(strata), 1 - real);
    // Proposers work on what they are shown, so a move there is a fluke only when all else speaks for that.
    countFlukes(search, shown, inert ** 4);
  }
  for (const { entry, gain } of shown)
    entry.resisted = short(gain > 0 ? 0.15 * entry.resisted : entry.resisted + 1 / Math.sqrt(shown.length));
  for (const { entry } of shown.concat(unseen(strata)))
    if (entry.misses !== null) entry.misses = (entry.misses ?? 0) + 1;
  if (!kept) return;
  for (const entry of fit.concat(validation)) {
    entry.tried = short(REMEMBERED * entry.tried);
    entry.moved = short(REMEMBERED * entry.moved);
  }
  for (const { entry, answer } of compared(strata)) update(entry, answer, epoch + 1);
}
