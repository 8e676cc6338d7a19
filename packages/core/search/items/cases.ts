// The acceptance rule for a dataset with no validation split: a gain on its own cases is all that is asked.
import { sumSimple as sum } from 'simple-statistics';
import { zOf } from '../../statistics/estimate';
import type { Search } from '../state';
import type { Gate } from './acceptance';
import { effectOf, improved, onValidation, type Strata } from './evidence';
import { jitterOf, shaky } from './flukes';
import { repeatsOf } from './record';
import { thrifty } from './survey';

/** The lead, in standard errors, that keeps a candidate at once, and the one that does after the most runs of a case. */
const CLEAR = 3;
const ENOUGH = 1.5;
const MOST_RUNS = 5;

/** Only the cases on which it differs from the best are run again, and only if cases jitter. */
export function onCases(search: Search, strata: Strata, simplifies: boolean): Gate {
  const { failures, passes } = strata;
  const run = onValidation(strata);
  const screens = thrifty(search) && !simplifies;
  const due = run.filter(({ answer }) => answer.runs < repeatsOf(search)).map(({ entry }) => entry);
  due.push(...failures.left, ...(screens ? [] : passes.left));
  if (due.length > 0) return due;
  if (screens && improved(run) === 0) return 'inert';
  if (passes.left.length > 0) return passes.left;

  const changed = run.filter(({ gain }) => gain !== 0);
  const z = zOf({
    mean: (effectOf(strata)?.mean ?? 0) * run.length,
    variance: jitterOf(search) * sum(changed.map(({ answer, entry }) => 1 / answer.runs + 1 / entry.runs)),
  });
  if (z < (simplifies ? -2 : 0)) return 'harmful';
  const open = changed.filter(({ answer }) => answer.runs < MOST_RUNS).map(({ entry }) => entry);
  const unrepeated = shaky(search) && changed.some(({ answer, gain }) => gain > 0 && answer.runs < 2);
  if (open.length > 0 && (unrepeated || (jitterOf(search) > 0 && z < CLEAR))) return open;
  return z >= (simplifies ? -0.5 : ENOUGH) ? 'keep' : 'inert';
}
