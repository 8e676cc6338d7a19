// When the audit runs, and what it may cost.
import { climbCost } from './budget';
import { gaugeOf } from './gauge';
import { inLine } from './line';
import type { Kept, Search } from './state';

/** The most that the audit may cost, as a share of the climb's cost. */
export const AUDIT_SHARE = 0.3;
/** Doubts at which a climb stops for an audit, so that a long one does not pile up luck. */
const MOST_DOUBTS = 80;

/** The kept changes that the evidence leaves in doubt, the most doubtful first. */
export function doubtful(search: Search): Kept[] {
  if (!search.state.kept.some(({ doubt }) => doubt > 0)) return [];
  return inLine(search)
    .filter(({ doubt }) => doubt > 0)
    .sort((a, b) => b.doubt - a.doubt);
}

export function auditDue(search: Search): boolean {
  return doubtful(search).length >= MOST_DOUBTS;
}

/** The runs or items that are left of the audit's share. */
export function auditUnits(search: Search): number {
  return Math.max(0, Math.floor(AUDIT_SHARE * climbCost(search) - search.state.costs.auditUnits));
}

/** The runs or items that the audit would take if the climb ended now. */
export function auditReserve(search: Search): number {
  const doubts = doubtful(search);
  if (doubts.length === 0) return 0;
  return Math.min(auditUnits(search), Math.ceil(gaugeOf(search).auditor.appetite(search, doubts)));
}
