import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import pg from 'pg';
import { Refusal } from '#core/errors';
import { withClient } from '../database';
import { appliedMigrations } from '../migrate';
import { LEFT_OUT, type Table, tablesOf } from './format';

const ROWS_AT_ONCE = 200;
const BLOBS_AT_ONCE = 4;
const QUICK = { level: 1, chunkSize: 2 ** 18 };

async function* rowsOf(client: pg.Client, { name, columns }: Table): AsyncGenerator<string> {
  const values = columns.map((column) => `${pg.escapeIdentifier(column.name)}::text`);
  await client.query(`DECLARE dump NO SCROLL CURSOR FOR
    SELECT to_json(ARRAY[${values}])::text AS line FROM ${pg.escapeIdentifier(name)}`);
  const size = columns.some(({ type }) => type === 'bytea') ? BLOBS_AT_ONCE : ROWS_AT_ONCE;
  for (;;) {
    const { rows } = await client.query<{ line: string }>(`FETCH ${size} FROM dump`);
    if (rows.length === 0) break;
    // Each piece costs gzip a trip to another thread.
    yield rows.map(({ line }) => `${line}\n`).join('');
  }
  await client.query('CLOSE dump');
}

async function* linesOf(client: pg.Client): AsyncGenerator<string> {
  const line = (value: object): string => `${JSON.stringify(value)}\n`;
  await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL DateStyle = ISO; SET LOCAL extra_float_digits = 3`);
  const tables = await tablesOf(client);
  if (!tables.some(({ name }) => name === '_prisma_migrations')) {
    throw new Refusal('There is no instance here to back up. Check BELAY_HOME and DATABASE_URL.');
  }
  yield line({ belayBackup: 1, migrations: await appliedMigrations(client) });
  for (const table of tables.filter(({ name }) => !LEFT_OUT.includes(name))) {
    yield line({ table: table.name, columns: table.columns.map(({ name }) => name) });
    yield* rowsOf(client, table);
  }
  yield line({ end: true });
}

/** Streams the database as it was at one instant, while studies go on. Stored keys stay encrypted. */
export function writeBackup(url: string, output: Writable): Promise<void> {
  return withClient(url, (client) => pipeline(linesOf(client), createGzip(QUICK), output));
}
