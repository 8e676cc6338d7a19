// The review modes in which the climb waits for a person.
import type { Search, Trial } from '../state';
import { peopleOf } from './record';

export function askAboutKeep(search: Search, candidate: number): void {
  if (search.config.review === 'keep') peopleOf(search).asked.push(candidate);
}

export function waitsAtKeep(search: Search): boolean {
  return search.config.review === 'keep' && peopleOf(search).asked.length > 0;
}

export function waitsToRun({ config }: Search, { stage, cleared }: Trial): boolean {
  return config.review === 'candidate' && stage === 'ready' && !cleared;
}

/** The candidates on which the climb needs a decision. */
export function waitingFor(search: Search): number[] {
  const { phase, halted, trials } = search.state;
  if (phase !== 'climb' || halted) return [];
  if (waitsAtKeep(search)) return peopleOf(search).asked;
  return trials.filter((trial) => waitsToRun(search, trial)).map(({ candidate }) => candidate);
}
