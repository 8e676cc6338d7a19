// What preflight can tell of whether the evaluator heeds BELAY_SEED.
import { figure } from '../format';
import { note, type Search } from './state';

const ADVICE = 'If the evaluator has a fixed seed, use BELAY_SEED instead, or a gain may be luck.';

export function noteSeedIgnored(search: Search): void {
  if (!search.config.seedless) note(search, 'seed', `The score does not change with BELAY_SEED. ${ADVICE}`);
}

/** Two runs on one seed that differ about as much as any two show noise that the seed does not set. */
export function noteSeedUnheeded(search: Search, gap: number, noise: number): void {
  if (Math.abs(gap) < noise / 20) return;
  const found = `Two runs with the same BELAY_SEED differed by ${figure(Math.abs(gap), 2)}`;
  note(
    search,
    'seed',
    `${found}, so the noise does not come from that seed alone, as is usual for a time. ${ADVICE}`,
  );
}
