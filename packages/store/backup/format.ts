// A backup is gzipped JSON Lines: a header; for each table its name and columns, then its rows; and an end.
// A row is a list of values in Postgres's own text form, so every type comes back as it was.
import type pg from 'pg';
import * as z from 'zod';

export const Header = z.object({
  belayBackup: z.literal(1),
  /** Those that had been applied, and that make the tables which the rows fit. */
  migrations: z.array(z.string()),
});

export const Line = z.union([
  z.array(z.string().nullable()),
  z.object({ table: z.string(), columns: z.array(z.string()) }),
  z.object({ end: z.literal(true) }),
]);

export type Table = { name: string; columns: { name: string; type: string }[] };

/** They describe running processes, or the schema itself. */
export const LEFT_OUT = ['Worker', 'Errand', 'Reservation', '_prisma_migrations'];

/** Read from the catalogue, so a table that a migration adds needs no word here. The queue has its own schema. */
export async function tablesOf(client: pg.Client): Promise<Table[]> {
  const { rows } = await client.query<Table>(`SELECT relname AS name,
      json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum) AS columns
    FROM pg_class JOIN pg_attribute ON attrelid = pg_class.oid
    WHERE relnamespace = current_schema()::regnamespace AND relkind = 'r'
      AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname ORDER BY relname`);
  return rows;
}
