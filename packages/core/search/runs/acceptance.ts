// The acceptance rule for whole runs.
import { type Estimate, zOf } from '../../statistics/estimate';
import { proposalPrice } from '../budget';
import { congested } from '../overlap';
import type { Search } from '../state';
import { outlookOf, recordOf } from './record';

export type Hearing = { effect: Estimate; runs: number; simplifies: boolean; last: boolean };
export type Ruling = 'keep' | 'discard' | 'measure';

/** A lead, in standard errors, that no misjudged noise explains. */
const OBVIOUS = 10;
/** A lead that needs no audit. */
const SURE = 3.3;
/** The yield at which repeats and new candidates pay alike. */
const BREAK_EVEN = 0.035;
const MOST_RUNS = 8;
/** The repeats after which the noise is taken to be known, and a loss that it does not explain. */
const KNOWN_GAPS = 12;
export const ROUT = -3;

/** What a run's worth of budget gains when spent on new candidates, in units of noise. It is 0 with no budget at stake. */
function yieldOf(search: Search): number {
  const { noise, gained } = recordOf(search);
  // Until the study has a record of its own, assume ten candidates that gained 0.2 each.
  const perCandidate = (gained / (noise || 1) + 2) / (search.state.proposed + 10);
  return perCandidate / (1.5 + (congested(search) ? 0 : proposalPrice(search)));
}

/** Whether no budget is at stake. */
export function thorough(search: Search): boolean {
  return yieldOf(search) === 0;
}

/** From 0 to 1: how much a repeat is worth, against a new candidate. */
export function patience(search: Search): number {
  return 1 / (1 + (yieldOf(search) / BREAK_EVEN) ** 2);
}

/**
 * On a budget, a candidate is kept if its likely gain pays for its place in the audit.
 * Close calls are run again only while runs are cheap, and the more runs one has had, the less is left to the audit.
 */
function thriftily(search: Search, { effect, runs, last }: Hearing): Ruling {
  const { chance, upside } = outlookOf(search, effect);
  const price = 0.01 + yieldOf(search);
  if (upside < 0.7 * price) return 'discard';
  const closing = last || runs * yieldOf(search) >= 0.025 || runs >= MOST_RUNS;
  if (!closing && chance < 0.7) return 'measure';
  if (zOf(effect) <= -0.3 + 0.4 * Math.max(0, runs - 3) || upside < price) return 'discard';
  // A modest lead is believed only once the noise rests on enough repeats: three at first, more as the study goes on.
  const known = recordOf(search).gaps.length >= 3 + 0.03 * Math.min(1200, search.state.proposed);
  return last || known || zOf(effect) >= 4 ? 'keep' : 'measure';
}

/** With none at stake, each keep must stand by itself: it needs 3.5 standard errors in 2 runs, or 2.3 in 8. */
function thoroughly(search: Search, { effect, runs, simplifies, last }: Hearing): Ruling {
  const { gaps, routed } = recordOf(search);
  const z = zOf(effect);
  const closing = last || runs >= MOST_RUNS;
  if (z >= 4 - 0.7 * Math.log(runs) || (closing && z >= (simplifies ? -0.5 : 2.3)))
    return last || (runs >= 2 && (gaps.length >= KNOWN_GAPS || z >= OBVIOUS)) ? 'keep' : 'measure';
  // One run may be an outlier of a kind not yet seen, and two routs running may mean that the machine has slowed.
  if (runs === 1 && !last && (gaps.length < KNOWN_GAPS || (routed && z < ROUT))) return 'measure';
  return closing || z < (simplifies ? -2 : 0.2 * runs - 0.5) ? 'discard' : 'measure';
}

export function accept(search: Search, hearing: Hearing): Ruling {
  const { effect, simplifies } = hearing;
  const z = zOf(effect);
  if (effect.variance === 0) return z > 0 || (z === 0 && simplifies) ? 'keep' : 'discard';
  if (thorough(search)) return thoroughly(search, hearing);
  return simplifies && z >= -0.5 ? 'keep' : thriftily(search, hearing);
}

/** Above 0 for a keep that needs an audit; the most for one that is as likely as not to be a gain. */
export function doubtOf(search: Search, effect: Estimate): number {
  if (effect.variance === 0 || zOf(effect) >= SURE) return 0;
  const { chance } = outlookOf(search, effect);
  return Math.max(0.01, 4 * chance * (1 - chance));
}
