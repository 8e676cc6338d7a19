import { expect, test, vi } from 'vitest';
import { EndpointInput } from '#core/views/endpoint';
import { freshStore } from '#testing/store';
import { deleteEndpoint, listEndpoints, resolveEndpoint, saveEndpoint } from './endpoints';

const main = { name: 'main', baseUrl: 'https://models.example/v1' };

test('a key is stored encrypted and never listed', async () => {
  const store = await freshStore();
  const view = await saveEndpoint(store, { ...main, key: 'sk-secret' });
  expect(view).toEqual({ ...main, hasKey: true, concurrency: 8, isDefault: false });
  expect(await listEndpoints(store)).toEqual([view]);
  expect(JSON.stringify(await store.db.endpoint.findMany())).not.toContain('sk-secret');
  expect((await resolveEndpoint(store, 'main')).key).toBe('sk-secret');
});

test('a save without a key keeps the old one only for the same base URL', async () => {
  const store = await freshStore();
  await saveEndpoint(store, { ...main, key: 'sk-secret' });
  expect((await saveEndpoint(store, { ...main, baseUrl: `${main.baseUrl}/` })).hasKey).toBe(true);
  expect((await saveEndpoint(store, { ...main, baseUrl: 'https://other.example/v1' })).hasKey).toBe(false);
  await saveEndpoint(store, { ...main, key: 'sk-secret' });
  expect((await saveEndpoint(store, { ...main, key: '' })).hasKey).toBe(false);
});

test('the default is the stored one, else the environment, else a refusal that says how to set one', async () => {
  const store = await freshStore();
  vi.stubEnv('OPENAI_BASE_URL', '').stubEnv('OPENAI_API_KEY', '');
  await expect(resolveEndpoint(store)).rejects.toThrow(/Settings.*OPENAI_BASE_URL/);
  vi.stubEnv('OPENAI_API_KEY', 'sk-env');
  await saveEndpoint(store, { ...main, isDefault: true });
  await saveEndpoint(store, { ...main, name: 'second', isDefault: true });
  expect((await resolveEndpoint(store)).name).toBe('second');
  await deleteEndpoint(store, 'second');
  expect(await resolveEndpoint(store)).toMatchObject({ baseUrl: 'https://api.openai.com/v1', key: 'sk-env' });
  await expect(deleteEndpoint(store, 'second')).rejects.toThrow('No endpoint');
});

test.each([
  'file:///models',
  'models.example',
  'https://me:word@models.example',
  'https://models.example?key=1',
])('the base URL %s is refused', (baseUrl) =>
  expect(EndpointInput.safeParse({ ...main, baseUrl }).success).toBe(false),
);
