// The statements that run for every step. Prisma's model calls cost several times as much, as it compiles each write anew.
// Outside a transaction they go to the driver itself, through `$direct`.
import { createHash } from 'node:crypto';
import pg from 'pg';
import { Prisma } from './generated/client';

const PREPARED = '/* prepared */';
const UNSTORABLE = /\\u(0000|d[89a-f])/;

/** Postgres refuses NUL and lone surrogates, which logs and model replies may hold. */
export function storable<Value>(value: Value): Value {
  if (typeof value === 'string') return value.toWellFormed().replaceAll('\0', '\uFFFD') as Value;
  if (Array.isArray(value)) return value.map(storable) as Value;
  if (!value || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(storable)) as Value;
}

export function jsonText(value: object): string {
  const text = JSON.stringify(value);
  return UNSTORABLE.test(text) ? JSON.stringify(storable(value)) : text;
}

/** Each connection plans it once and keeps it, so it must have few shapes, and one plan must suit all values. */
export function prepared(strings: TemplateStringsArray, ...values: unknown[]): Prisma.Sql {
  return Prisma.sql([PREPARED + strings[0], ...strings.slice(1)], ...values);
}

/** Evaluated, it lets the commit return before it is on disk. The next commit that waits takes it along. */
export const NO_FLUSH = Prisma.sql`set_config('synchronous_commit', 'off', true)`;

const statementNames = new Map<string, string>();

/** Empty, which is no name, for a statement that is not to be kept. */
export function statementName({ sql }: { sql: string }): string {
  if (!sql.startsWith(PREPARED)) return '';
  const name = statementNames.get(sql) ?? createHash('sha1').update(sql).digest('hex');
  statementNames.set(sql, name);
  return name;
}

export async function rowsOf<Row>(
  client: pg.Pool | pg.ClientBase,
  { text, values }: Prisma.Sql,
): Promise<Row[]> {
  return (await client.query({ name: statementName({ sql: text }), text, values })).rows;
}

export function identifiers(names: string[]): Prisma.Sql {
  return Prisma.raw(names.map(pg.escapeIdentifier).join(', '));
}

/** The columns to which any of the rows gives a value. */
export function columnsOf(rows: object[]): Prisma.Sql {
  const given = rows.flatMap(Object.entries).filter(([, value]) => value !== undefined);
  return identifiers([...new Set(given.map(([column]) => column))].sort());
}

/** All rows must give the same columns; the others take their defaults. */
export function insertion<Table extends Prisma.ModelName>(
  table: Table,
  rows: Extract<Prisma.TypeMap['model'][Table]['operations']['createMany']['args']['data'], unknown[]>,
): Prisma.Sql {
  const [name, columns] = [identifiers([table]), columnsOf(rows as object[])];
  return prepared`INSERT INTO ${name} (${columns})
    SELECT ${columns} FROM json_populate_recordset(null::${name}, ${jsonText(rows)}::json)`;
}
