import { sum } from 'simple-statistics';
import type { Gains } from '../../flags/carry';
import { type Estimate, zOf } from '../../statistics/estimate';
import { stratify } from '../items/evidence';
import { recordOf, unsplit } from '../items/record';
import { price } from '../line';
import { type Kept, note, type Search, type Trial, treeOf } from '../state';
import { issue } from '../steps';
import { estimated, numbered } from '../words';
import { peopleOf } from './record';

/** The gain over all fit items, from the failures that the trial ran; the passes are taken to hold. */
function gainsOf(search: Search, trial: Trial, validation: Estimate): Gains | undefined {
  if (!trial.items || unsplit(search)) return undefined;
  const { shown, fitFailures } = stratify(search, trial);
  const total = recordOf(search).fit.length;
  const shares = [shown, fitFailures].flatMap(({ run, left }) =>
    run.map(({ gain }) => (gain * (run.length + left.length)) / run.length / total),
  );
  return { fit: { mean: sum(shares), variance: sum(shares.map((share) => share ** 2)) }, validation };
}

/** Has a trial that would be kept looked over for flags, in the step that checks it. */
export function vet(search: Search, trial: Trial, effect: Estimate): void {
  const { candidate, growth, shown, checked } = trial;
  const tree = treeOf(trial);
  issue(search, 'trial', {
    kind: 'measure',
    phase: 'climb',
    candidate,
    runs: [],
    ...(search.config.hasChecks && !checked && { check: [tree] }),
    vet: { tree, shown, equalScore: growth < 0 && zOf(effect) < 1, gains: gainsOf(search, trial, effect) },
  });
}

export function noteWithheld(search: Search): void {
  const { undecided } = peopleOf(search);
  const message = `Flagged, and withheld from the patch until a person approves: ${numbered(undecided)}.`;
  note(search, 'withheld', undecided.length > 0 ? message : null);
}

/** Says of a flagged keep that it waits, and what approving it would gain. */
export function awaitApproval(search: Search, change: Kept): void {
  const { undecided } = peopleOf(search);
  if (!undecided.includes(change.candidate)) undecided.push(change.candidate);
  const gain =
    change.effect.mean > 0 ? `gain ${estimated(change.effect)} over its parent` : 'not raise the score';
  price(search, change, `Withheld until a person approves it, which would ${gain}.`);
  noteWithheld(search);
}

/** Sets a flagged keep aside: the line, its record and the stop rules go on as if it had been discarded. */
export function withhold(search: Search, change: Kept): void {
  peopleOf(search).flagged.push(change);
  awaitApproval(search, change);
}
