import type { Budget, Load } from '#core/models/admission';
import type { Reply, Said } from '#core/models/completion';
import type { Role } from '#core/models/price';
import type { ModelCall, Prisma } from './generated/client';
import { insertion, jsonText, prepared, rowsOf } from './sql';
import type { Store } from './store';

// Each function serves many calls at once, in as few round trips as it can.

/** A reservation lapses after several missed renewals. */
export const RENEW_MS = 4000;
const LAPSE = '20 seconds';

export type Reservation = { id: string; endpoint: string; studyId: string | null; usd: number };

/** `usd` is null when the price is unknown. */
export type Charge = Pick<Reply, 'tokens' | 'usd' | 'ms'>;

export type PaidReply = Said & { key: string; role: Role; model: string };

/** The end of a reservation, with what was spent and what came of it, if anything. */
export type Settlement = { id: string; charge?: Charge; reply?: PaidReply };

export async function findReplies(
  store: Store,
  studyId: string,
  keys: string[],
): Promise<Map<string, Reply>> {
  const rows = await store.db.$direct<ModelCall>(prepared`
    SELECT * FROM "ModelCall" WHERE "studyId" = ${studyId} AND key = ANY(${keys})`);
  return new Map(
    rows.map(({ key, text, truncated, inputTokens: input, outputTokens: output, usd, ms }) => [
      key,
      { text, truncated, tokens: { input, output }, usd, ms, replayed: true },
    ]),
  );
}

type LoadRow = { inFlight: Record<string, number>; budgets: Record<string, Budget> };

/**
 * One statement, so that a call settled meanwhile is seen as reserved or as spent, never as neither.
 * The ids stand in a subquery, or Postgres would plan it anew for each number of them.
 */
function loading(studyIds: string[]): Prisma.Sql {
  return prepared`
    WITH live AS (SELECT * FROM "Reservation" WHERE "seenAt" > now() - ${LAPSE}::interval)
    SELECT
      (SELECT coalesce(json_object_agg(endpoint, n), '{}')
        FROM (SELECT endpoint, count(*) AS n FROM live GROUP BY endpoint) counts) AS "inFlight",
      (SELECT coalesce(json_object_agg(id, json_build_object(
          'capUsd', spec #> '{stop,usd}', 'spentUsd', usd, 'heldUsd', "heldUsd",
          'reservedUsd', (SELECT coalesce(sum(live.usd), 0) FROM live WHERE "studyId" = "Study".id))), '{}')
        FROM "Study" WHERE id = ANY((SELECT ${studyIds}::text[])::text[]) AND spec #>> '{stop,usd}' IS NOT NULL) AS budgets`;
}

/** Shows `choose` the load and stores the reservations that it makes. One worker at a time does this. */
export async function reserve(
  store: Store,
  studyIds: string[],
  choose: (load: Load) => Reservation[],
): Promise<void> {
  const client = await store.db.$pool.connect();
  try {
    const [, [load]] = await Promise.all([
      // Reservations need not outlive a crash of the database, so the commit does not wait for the disk.
      client.query(`BEGIN; SET LOCAL synchronous_commit = off;
        SELECT pg_advisory_xact_lock(hashtext('belay reservations'))`),
      rowsOf<LoadRow>(client, loading(studyIds)),
    ]);
    const { inFlight, budgets } = load as LoadRow;
    const reservations = choose({
      inFlight: new Map(Object.entries(inFlight)),
      budgets: new Map(Object.entries(budgets)),
    });
    await Promise.all([
      reservations.length > 0 && rowsOf(client, insertion('Reservation', reservations)),
      client.query('COMMIT'),
    ]);
    client.release();
  } catch (error) {
    // Ending the connection rolls the transaction back.
    client.release(true);
    throw error;
  }
}

/** Keeps these reservations alive, and clears away those of workers long dead. */
export async function renewReservations(store: Store, ids: string[]): Promise<void> {
  await store.db.$executeRaw`UPDATE "Reservation" SET "seenAt" = now()
    WHERE id IN (SELECT id FROM "Reservation" WHERE id = ANY(${ids}) FOR UPDATE SKIP LOCKED)`;
  await store.db.$executeRaw`DELETE FROM "Reservation" WHERE "seenAt" < now() - interval '1 hour'`;
}

/** Atomically releases the reservations, adds the charges to the study and stores the replies. */
export async function settle(store: Store, studyId: string | null, settlements: Settlement[]): Promise<void> {
  const charges = settlements.flatMap(({ charge }) => charge ?? []);
  const usd = charges.reduce((sum, charge) => sum + (charge.usd ?? 0), 0);
  const tokens = charges.reduce((sum, charge) => sum + charge.tokens.input + charge.tokens.output, 0);
  const unpriced = charges.filter((charge) => charge.usd === null).length;
  const calls = settlements.flatMap(({ charge, reply }) => {
    if (!charge || !reply) return [];
    const { input: inputTokens, output: outputTokens } = charge.tokens;
    return { ...reply, studyId, inputTokens, outputTokens, usd: charge.usd, ms: charge.ms };
  });
  await store.db.$direct(prepared`
    WITH released AS (DELETE FROM "Reservation" WHERE id = ANY(${settlements.map(({ id }) => id)})),
    charged AS (
      UPDATE "Study" SET usd = usd + ${usd}, tokens = tokens + ${tokens}, unpriced = unpriced + ${unpriced}
      WHERE id = ${studyId} RETURNING id)
    INSERT INTO "ModelCall"
    SELECT * FROM json_populate_recordset(null::"ModelCall", ${jsonText(calls)}::json)
    WHERE EXISTS (SELECT FROM charged) ON CONFLICT DO NOTHING`);
}
