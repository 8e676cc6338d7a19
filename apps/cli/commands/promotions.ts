import { Refusal } from '#core/errors';
import { figure } from '#core/format';
import { recordInWords, winRateInWords } from '#core/promotion/words';
import type { PromotionInput, PromotionView } from '#core/views/promotion';
import { type Connection, withConnection } from '../connection';
import { follow } from '../follow';
import { type Output, plain } from '../report';

function promotionText(promotion: PromotionView): string {
  const { id, name, status, halt, basis, spent, standings, decision, finalists, models } = promotion;
  const lines = [`Promotion ${id} of ${name}: ${status}, on ${basis}, for $${spent.usd.toFixed(2)}.`, halt];
  for (const [at, { passes, rating, overall, cells, gate, regressions }] of (standings ?? []).entries()) {
    lines.push(
      `\n${at + 1}. ${finalists[at]?.label}: ${passes ? 'passes' : 'refused'}`,
      overall && `   Overall: ${winRateInWords(overall)}; Elo ${rating} against ${promotion.baselineRating}`,
      ...cells.map(
        (cell, model) =>
          `   On ${models[model]?.name}: ${cell ? `${winRateInWords(cell)}; ${figure(cell.baseline)} → ${figure(cell.score)}` : 'crashed'}`,
      ),
      ...gate.map((condition) => `   ${condition.passed ? '✓' : '✗'} ${condition.reason}`),
      ...regressions
        .slice(0, 5)
        .map((each) => `   Regresses in ${each.name} on ${each.model}: ${recordInWords(each)}`),
    );
  }
  if (decision)
    lines.push(`\n${decision.by} ${decision.winner ? `chose ${decision.winner}` : 'kept the baseline'}.`);
  else if (standings) lines.push(`\nDecide with: belay promotion ${id} --choose NUMBER, or --keep`);
  else if (status === 'paused') lines.push(`Go on with: belay promotion ${id} --resume [--usd MORE]`);
  return plain(lines.filter(Boolean).join('\n'));
}

async function report(connection: Connection, id: string, waits: boolean, json = false): Promise<number> {
  const read = async (): Promise<PromotionView> =>
    (await connection.client.promotions[':id'].$get({ param: { id } })).json();
  const studies = waits ? (await read()).models.map(({ study }) => study) : [];
  await Promise.all(studies.map((study) => follow(connection, study)));
  const promotion = await read();
  console.log(json ? JSON.stringify(promotion, null, 2) : promotionText(promotion));
  return promotion.status === 'finished' || promotion.status === 'running' ? 0 : 1;
}

export function promote(
  names: string[],
  { json, model = [], ...settings }: Output & Omit<PromotionInput, 'finalists'> & { model?: string[] },
): Promise<number> {
  const finalists = names.map((name) => {
    const [, study, candidate] = /^(\w+)(?::(\d+))?$/.exec(name) ?? [];
    if (!study) throw new Refusal(`${name} is not a finalist. Give a study's id, or ID:CANDIDATE.`);
    return { study, candidate: candidate ? Number(candidate) : undefined };
  });
  return withConnection(async (connection) => {
    const input = { ...settings, finalists, models: model.map((name) => ({ model: name })) };
    const { id } = await (await connection.client.promotions.$post({ json: input })).json();
    console.error(`Promotion ${id}`);
    return report(connection, id, true, json);
  });
}

type Actions = { choose?: number; keep?: boolean; comment?: string; resume?: boolean; usd?: number };

export function promotion(
  id: string,
  { json, choose, keep, comment, resume, usd }: Output & Actions,
): Promise<number> {
  return withConnection(async (connection) => {
    const route = connection.client.promotions[':id'];
    if (resume) await route.resume.$post({ param: { id }, json: { usd } });
    if (choose !== undefined || keep)
      await route.decision.$put({ param: { id }, json: { winner: choose ?? null, comment } });
    return report(connection, id, resume === true, json);
  });
}
