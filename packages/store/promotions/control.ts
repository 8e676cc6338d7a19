import { Refusal } from '#core/errors';
import type { PromotionDecision } from '#core/views/promotion';
import type { Database } from '../database';
import { lockName } from '../locks';
import type { Store } from '../store';
import { deleteStudy, pauseStudy, resumeStudy } from '../studies/control';
import { transition } from '../studies/transition';
import { readPromotion } from './views';

/** A winner becomes the target's baseline, in Belay's database alone. */
export async function decidePromotion(
  db: Database,
  id: string,
  { winner, comment = '', by }: PromotionDecision & { by: string },
): Promise<void> {
  const { standings, target, against } = await readPromotion(db, id);
  if (!standings) throw new Refusal('This promotion has not been measured to its end.');
  if (winner !== null) {
    const standing = standings[winner - 1];
    if (!standing) throw new Refusal(`This promotion has no finalist ${winner}.`);
    const reasons = standing.gate.filter(({ passed }) => !passed).map(({ reason }) => reason);
    if (!standing.passes) throw new Refusal(`The gate refuses finalist ${winner}. ${reasons.join(' ')}`);
  }
  await db.$transaction(async (tx) => {
    await lockName(tx, `baseline ${target}`);
    const { count } = await tx.promotion.updateMany({
      where: { id, decidedAt: null },
      data: { winner, comment, decidedBy: by, decidedAt: new Date() },
    });
    if (count === 0) throw new Refusal('This promotion has been decided already.');
    if (winner === null) return;
    const reigning = await tx.promotion.findFirst({ where: { target, reigns: true }, select: { id: true } });
    if ((reigning?.id ?? null) !== against)
      throw new Refusal("The target's baseline has changed since this was measured. Start a new promotion.");
    await tx.promotion.updateMany({ where: { target, reigns: true }, data: { reigns: false } });
    await tx.promotion.updateMany({ where: { id }, data: { reigns: true } });
  });
}

/** Later studies then start from the repository alone. */
export async function retireBaseline(db: Database, id: string): Promise<void> {
  const { count } = await db.promotion.updateMany({ where: { id, reigns: true }, data: { reigns: false } });
  if (count === 0) throw new Refusal(`No winner of promotion ${id} is a baseline now.`);
}

async function liveStudies(db: Database, id: string): Promise<string[]> {
  await readPromotion(db, id);
  const rows = await db.study.findMany({
    where: { promotionId: id, status: { in: ['running', 'paused'] } },
    select: { id: true },
  });
  return rows.map((row) => row.id);
}

export async function pausePromotion(store: Store, id: string): Promise<void> {
  for (const study of await liveStudies(store.db, id)) await pauseStudy(store, study);
}

/** `usd` is added to the cap, and shared by the models that are not done. */
export async function resumePromotion(store: Store, id: string, usd = 0): Promise<void> {
  const live = await liveStudies(store.db, id);
  for (const study of live) {
    await transition(store, study, async ({ study: { spec }, set }) => {
      if (spec.stop?.usd)
        set({ spec: { ...spec, stop: { ...spec.stop, usd: spec.stop.usd + usd / live.length } } });
    });
    await resumeStudy(store, study);
  }
}

export async function deletePromotion(store: Store, id: string): Promise<void> {
  const { reigns } = await readPromotion(store.db, id);
  if (reigns) throw new Refusal("Its winner is the target's baseline. Retire that first.");
  for (const study of await liveStudies(store.db, id)) await deleteStudy(store, study);
  await store.db.promotion.deleteMany({ where: { id, reigns: false } });
}
