import { cornered, type Sensitivity, sensitivity } from '#core/parameters/sensitivity';
import type { Transaction } from '../database';
import { trialsOf } from './history';
import type { StudyRow } from './rows';
import type { Turn } from './turn';

/** Empty for a study that tunes no parameters. */
export async function sensitivityOf(db: Transaction, { id, spec }: StudyRow): Promise<Sensitivity[]> {
  const { proposer, objective } = spec;
  if (proposer.kind !== 'parameters') return [];
  return sensitivity(proposer.parameters, objective.goal, await trialsOf(db, id, objective.goal));
}

/** The part of the end's diagnosis that the search cannot make, as it never sees a parameter's value. */
export async function noteEdges({ tx, study, set, save }: Turn): Promise<void> {
  if (study.spec.proposer.kind !== 'parameters') return;
  await save();
  const message = cornered(await sensitivityOf(tx, study));
  const others = study.notes.filter(({ kind }) => kind !== 'edge');
  set({ notes: message ? [...others, { kind: 'edge', message }] : others });
}
