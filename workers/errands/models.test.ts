import { expect, onTestFinished, test } from 'vitest';
import { saveEndpoint } from '#store/endpoints';
import { startModelServer } from '#testing/model-server';
import { freshStore } from '#testing/store';
import { listModels } from './models';

test('each endpoint gives its models and which are priced, or why it cannot be called', async () => {
  const store = await freshStore();
  const answers = {
    listing: { body: { data: [{ id: 'home-made' }, { id: 'gpt-4.1' }] } },
    locked: { status: 401, body: { error: { message: 'Wrong key secret-key' } } },
    silent: { status: 404 },
  };
  for (const [name, answer] of Object.entries(answers)) {
    const server = await startModelServer(() => '');
    onTestFinished(server.close);
    server.models = answer;
    await saveEndpoint(store, { name, baseUrl: server.url, key: 'secret-key', isDefault: true });
  }
  const catalogues = await listModels({ store });
  expect(catalogues).toEqual([
    {
      endpoint: 'listing',
      models: [
        { name: 'gpt-4.1', priced: true },
        { name: 'home-made', priced: false },
      ],
      problem: null,
    },
    { endpoint: 'locked', models: [], problem: expect.stringContaining('Check its key') },
    { endpoint: 'silent', models: [], problem: null },
  ]);
  expect(JSON.stringify(catalogues)).not.toContain('secret-key');
});
