import { createInterface } from 'node:readline';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import pg from 'pg';
import { messageOf, Refusal } from '#core/errors';
import { withClient } from '../database';
import { SEALED } from '../encryption';
import { applyMigrations } from '../migrate';
import { sealedWith, sealFor } from '../secret-check';
import { Header, LEFT_OUT, Line, type Table, tablesOf } from './format';

const BATCH_LENGTH = 2 ** 22;
const quoted = pg.escapeIdentifier;

export type RestoreOptions = {
  migrationsFolder: string;
  /** The secret of the instance that is restored into. */
  secret: string;
  /** Goes ahead even if stored keys do not open with that secret. */
  newSecret?: boolean;
};

function damaged(why: string): Refusal {
  return new Refusal(`This is not a whole Belay backup (${why}). Nothing was restored.`);
}

async function* valuesIn(input: Readable): AsyncGenerator<unknown> {
  try {
    const text = pipeline(input, createGunzip(), () => {});
    for await (const line of createInterface({ input: text })) yield JSON.parse(line);
  } catch (error) {
    throw damaged(messageOf(error));
  }
}

/** Removes the tables of an instance that has been started and never used; refuses any other. */
async function clearEmpty(client: pg.Client): Promise<void> {
  const names = (await tablesOf(client)).map(({ name }) => name);
  if (names.length === 0) return;
  if (!names.includes('_prisma_migrations'))
    throw new Refusal("This database holds tables that are not Belay's.");
  const others = await client.query(`SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND application_name LIKE 'belay %'`);
  if (others.rowCount) throw new Refusal('This instance is running. Stop its server and workers first.');
  await client.query(`LOCK ${names.map(quoted)}`);
  for (const name of names.filter((name) => ![...LEFT_OUT, 'Instance'].includes(name))) {
    if (!(await client.query(`SELECT FROM ${quoted(name)} LIMIT 1`)).rowCount) continue;
    throw new Refusal(
      `This instance is not empty: its table ${name} has rows. Restore into a new BELAY_HOME or database.`,
    );
  }
  await client.query(`DROP TABLE ${names.map(quoted)} CASCADE`);
  await runEach(
    client,
    `SELECT format('DROP TYPE %I', typname) AS sql FROM pg_type
      WHERE typnamespace = current_schema()::regnamespace AND typtype = 'e'`,
  );
}

/** Runs the statements that a query writes. */
async function runEach(client: pg.Client, query: string): Promise<void> {
  for (const { sql } of (await client.query<{ sql: string }>(query)).rows) await client.query(sql);
}

/** Tables load in any order while their foreign keys are off. Putting those back checks every row. */
async function withoutForeignKeys(client: pg.Client, load: () => Promise<void>): Promise<void> {
  const { rows } = await client.query<{ drop: string; add: string }>(`SELECT
      format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
      format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
    FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`);
  for (const { drop } of rows) await client.query(drop);
  await load();
  for (const { add } of rows) await client.query(add);
}

function insertion(tables: Table[], name: string, columns: string[]): string {
  const values = columns.map((column, at) => {
    const type = tables
      .find((table) => table.name === name)
      ?.columns.find((known) => known.name === column)?.type;
    if (!type) throw damaged(`its migrations make no column ${column} in ${name}`);
    return `(line->>${at})::${type}`;
  });
  return `INSERT INTO ${quoted(name)} (${columns.map(quoted)}) SELECT ${values} FROM jsonb_array_elements($1) line`;
}

async function loadRows(
  client: pg.Client,
  values: AsyncIterable<unknown>,
  onSealed: (table: string, value: string) => void,
): Promise<void> {
  const tables = await tablesOf(client);
  let target: { table: string; sql: string } | undefined;
  let batch = '';
  let ended = false;
  let inserting: Promise<unknown> = Promise.resolve();
  /** Postgres stores one batch while the next is read. The next call throws its error. */
  async function flush(): Promise<void> {
    await inserting;
    if (target && batch) inserting = client.query(target.sql, [`[${batch.slice(1)}]`]);
    inserting.catch(() => {});
    batch = '';
  }
  for await (const value of values) {
    const line = Line.safeParse(value).data;
    if (!line || ended) throw damaged('it has a line that does not belong');
    if (Array.isArray(line)) {
      if (!target) throw damaged('it has rows of no table');
      for (const cell of line) if (cell && SEALED.test(cell)) onSealed(target.table, cell);
      batch += `,${JSON.stringify(line)}`;
      if (batch.length > BATCH_LENGTH) await flush();
      continue;
    }
    await flush();
    if ('end' in line) ended = true;
    else target = { table: line.table, sql: insertion(tables, line.table, line.columns) };
  }
  if (!ended) throw damaged('it ends early');
  await inserting;
}

/** Makes the tables as they were, fills them, and migrates them to this version: all of it, or nothing. */
export function restoreBackup(url: string, input: Readable, options: RestoreOptions): Promise<void> {
  const { migrationsFolder, secret, newSecret } = options;
  function checkKey(table: string, sealed: string): void {
    if (newSecret || table === 'Instance' || sealedWith(secret, sealed)) return;
    throw new Refusal(
      "The backup's stored keys need the secret of the instance that made it. Set BELAY_SECRET to that, or pass --new-secret and enter the keys again.",
    );
  }
  return withClient(url, async (client) => {
    const values = valuesIn(input);
    const header = Header.safeParse((await values.next()).value).data;
    if (!header) throw damaged('it has no header');
    await client.query('BEGIN');
    await clearEmpty(client);
    await applyMigrations(client, migrationsFolder, header.migrations);
    await withoutForeignKeys(client, () => loadRows(client, values, checkKey));
    await runEach(
      client,
      `SELECT format('SELECT setval(%L, max(%I)) FROM %I', sequence, column_name, table_name) AS sql
        FROM information_schema.columns, pg_get_serial_sequence(format('%I.%I', table_schema, table_name), column_name) sequence
        WHERE table_schema = current_schema() AND sequence IS NOT NULL`,
    );
    await applyMigrations(client, migrationsFolder);
    await client.query('UPDATE "Instance" SET seal = $1', [sealFor(secret)]);
    await client.query('COMMIT; ANALYZE');
  });
}
