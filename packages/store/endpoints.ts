import { NotFound, Refusal } from '#core/errors';
import { some } from '#core/format';
import { ApiKey, BaseUrl, DEFAULT_CONCURRENCY, EndpointInput, type EndpointView } from '#core/views/endpoint';
import { decrypt, encrypt } from './encryption';
import type { Store } from './store';

/** An endpoint with its key in the clear: for workers only. */
export type Endpoint = { name: string; baseUrl: string; key: string | null; concurrency: number };

function toView({ key, ...rest }: Endpoint & { isDefault: boolean }): EndpointView {
  return { ...rest, hasKey: key !== null };
}

/** A stored key never follows a changed URL, or whoever may edit settings could have it sent to them. */
export function saveEndpoint(store: Store, input: EndpointInput): Promise<EndpointView> {
  const { key: plain, ...settings } = EndpointInput.parse(input);
  const where = { name: settings.name };
  return store.db.$transaction(async (db) => {
    await db.$executeRaw`LOCK TABLE "Endpoint" IN EXCLUSIVE MODE`;
    const old = await db.endpoint.findUnique({ where });
    const kept = plain === undefined && old?.baseUrl === settings.baseUrl ? old.key : null;
    const row = { ...settings, key: plain ? encrypt(store.secret, plain) : kept };
    if (row.isDefault) await db.endpoint.updateMany({ data: { isDefault: false } });
    return toView(await db.endpoint.upsert({ where, create: row, update: row }));
  });
}

export async function listEndpoints(store: Store): Promise<EndpointView[]> {
  return (await store.db.endpoint.findMany({ orderBy: { name: 'asc' } })).map(toView);
}

export async function deleteEndpoint(store: Store, name: string): Promise<void> {
  const { count } = await store.db.endpoint.deleteMany({ where: { name } });
  if (count === 0) throw new NotFound(`No endpoint is named "${name}".`);
}

function fromEnvironment({ OPENAI_BASE_URL, OPENAI_API_KEY }: NodeJS.ProcessEnv): Endpoint | null {
  if (!OPENAI_BASE_URL && !OPENAI_API_KEY) return null;
  const baseUrl = BaseUrl.safeParse(OPENAI_BASE_URL || 'https://api.openai.com/v1');
  if (baseUrl.error) throw new Refusal(`OPENAI_BASE_URL: ${baseUrl.error.issues[0]?.message}.`);
  const key = ApiKey.safeParse(OPENAI_API_KEY ?? '');
  if (key.error) throw new Refusal(`OPENAI_API_KEY: ${key.error.issues[0]?.message}.`);
  return {
    name: baseUrl.data,
    baseUrl: baseUrl.data,
    key: key.data || null,
    concurrency: DEFAULT_CONCURRENCY,
  };
}

/** The named endpoint; without a name the stored default, else the environment's. Throws a Refusal. */
export async function resolveEndpoint(store: Store, name?: string): Promise<Endpoint> {
  const rows = await store.db.endpoint.findMany({ orderBy: { name: 'asc' } });
  const row = rows.find((each) => (name === undefined ? each.isDefault : each.name === name));
  if (row) {
    const key = row.key && decrypt(store.secret, row.key);
    return { name: row.name, baseUrl: row.baseUrl, key, concurrency: row.concurrency };
  }
  const known = rows.length > 0 ? ` Stored endpoints: ${some(rows.map((each) => each.name))}.` : '';
  if (name !== undefined) throw new Refusal(`No endpoint is named "${name}". Add it in Settings.${known}`);
  const endpoint = fromEnvironment(process.env);
  if (endpoint) return endpoint;
  throw new Refusal(
    `No default model endpoint is set. Choose one in Settings, or start Belay with OPENAI_BASE_URL and OPENAI_API_KEY.${known}`,
  );
}

/** Every endpoint that a study could call: the stored ones, and the environment's where none is the default. */
export async function usableEndpoints(store: Store): Promise<Endpoint[]> {
  const stored = await listEndpoints(store);
  const ambient = stored.some(({ isDefault }) => isDefault) ? null : fromEnvironment(process.env);
  const named = await Promise.all(stored.map(({ name }) => resolveEndpoint(store, name)));
  return ambient ? [ambient, ...named] : named;
}
