// The two kinds of work: the steps of studies, and errands.
import { LRUCache } from 'lru-cache';
import { Outage } from '#core/errors';
import type { StudySpec } from '#core/study/study';
import { answer, claimErrand, ownErrands, releaseErrand, type Say, waitingErrands } from '#store/errands';
import type { Store } from '#store/store';
import {
  type Attempt,
  type Claim,
  type Claimed,
  claimStep,
  ownClaims,
  releaseStep,
  type Slot,
  waitingStudies,
} from '#store/studies/claims';
import { pauseUnserved, resumeStalled, stalledStudies } from '#store/studies/reconcile';
import { decline, HEARTBEAT_MS } from '#store/workers';
import { runErrand } from '../errands/errands';
import { carryOut } from '../steps/carry-out';
import type { Tools } from '../tools';
import { type Lack, lackOf, type Machine, usesGpu } from './fitness';
import type { Source, Task } from './slots';

export type Workplace = Machine & {
  store: Store;
  /** The tools for one task, which is aborted if it loses its lease. */
  toolsFor(abort: AbortController, gpu: boolean): Tools;
};

/** Where the inputs of errands name a repository. */
type ErrandPlaces = { repo?: string; target?: ErrandPlaces; study?: ErrandPlaces };

function keyOf({ studyId, number, attempt }: Attempt): string {
  return `${studyId} ${number} ${attempt}`;
}

function stepUsesGpu({ body }: Claim, spec: StudySpec): boolean {
  const { sandbox, proposer } = spec;
  return usesGpu(body.kind === 'measure' ? { ...spec, proposer: null } : { sandbox, proposer });
}

async function auditWith<Held>(
  held: Held[],
  key: (item: Held) => string,
  running: Set<string>,
  release: (item: Held) => Promise<void>,
): Promise<Set<string>> {
  for (const item of held) if (!running.has(key(item))) await release(item);
  return new Set(held.map(key));
}

/** `only` narrows it to some studies. `revive` resumes those whose reason to wait is gone. */
export function stepSource(place: Workplace, only?: string[]): Source & { revive(): Promise<void> } {
  const { store } = place;
  const specs = new LRUCache<string, StudySpec>({
    max: 1000,
    ttl: HEARTBEAT_MS,
    ttlAutopurge: true,
    fetchMethod: async (id) =>
      (await store.db.study.findUnique({ where: { id }, select: { spec: true } }))?.spec as StudySpec,
  });
  const lackFor = (spec: StudySpec, prepared: boolean): Lack | null =>
    lackOf(place, { repo: prepared ? undefined : spec.target.repo, sandboxed: spec });
  // Each is taken when the task that it follows has ended.
  const inherited: Claimed[] = [];
  const slot: Slot = { suits: ({ spec }) => !lackFor(spec, true), inherit: (next) => inherited.push(next) };
  const taskOf = ({ study, ...claim }: Claimed): Task => ({
    key: keyOf(claim),
    run: (abort) =>
      carryOut(
        place.toolsFor(abort, stepUsesGpu(claim, study.spec)),
        { ...claim, slot },
        study,
        abort.signal,
      ),
  });

  return {
    async claim() {
      const next = inherited.shift();
      if (next) return taskOf(next);
      let declined = false;
      for (const { id, prepared } of await waitingStudies(store, only)) {
        const spec = await specs.fetch(id);
        if (!spec) continue;
        const lack = lackFor(spec, prepared);
        if (lack && !(await decline(store, id))) {
          declined = true;
        } else if (lack && !lack.isInput) {
          await pauseUnserved(store, id, lack.phrase);
        } else {
          const claimed = await claimStep(store, id);
          if (claimed) return taskOf(claimed);
        }
      }
      return declined ? 'declined' : null;
    },
    audit: async (running) =>
      auditWith(await ownClaims(store), keyOf, running, (claim) => releaseStep(store, claim)),
    async revive() {
      for (const study of await stalledStudies(store, only)) {
        const spec = await specs.fetch(study.id);
        const lack = spec && lackFor(spec, study.prepared);
        if (!lack || lack.isInput) await resumeStalled(store, study);
      }
    },
  };
}

export function errandSource(place: Workplace): Source {
  const { store } = place;
  return {
    async claim() {
      let declined = false;
      for (const errand of await waitingErrands(store)) {
        const input = errand.input as ErrandPlaces;
        const lack = lackOf(place, {
          repo: (input.study?.target ?? input.target ?? input).repo,
          sandboxed: input,
        });
        if (lack && !(await decline(store, errand.id))) {
          declined = true;
        } else if (await claimErrand(store, errand.id)) {
          const work = async (abort: AbortController, say: Say): Promise<object> => {
            if (lack && !lack.isInput) throw new Outage(`No connected worker can do this: ${lack.phrase}.`);
            return runErrand(place.toolsFor(abort, usesGpu(input)), errand.kind, input, abort.signal, say);
          };
          return {
            key: errand.id,
            run: (abort) => answer(store, errand.id, (say) => work(abort, say), abort.signal),
          };
        }
      }
      return declined ? 'declined' : null;
    },
    audit: async (running) =>
      auditWith(await ownErrands(store), String, running, (id) => releaseErrand(store, id)),
  };
}
