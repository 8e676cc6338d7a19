import { randomUUID } from 'node:crypto';
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, inject, test } from 'vitest';
import { createDatabase, execute } from '#testing/postgres';
import { temporaryFolder } from '#testing/repository';
import { freshDatabase } from '#testing/store';
import { sumStudy } from '#testing/study';
import { workshop } from '#testing/worker';
import { checkSecret } from '../secret-check';
import { saveSecret } from '../secrets';
import { resumeStudy } from '../studies/control';
import { reviewCandidate } from '../studies/reviews';
import { listStudies } from '../studies/views';
import { writeBackup } from './backup';
import { LEFT_OUT } from './format';
import { restoreBackup } from './restore';

async function backupOf(url) {
  const output = new PassThrough();
  return (await Promise.all([buffer(output), writeBackup(url, output)]))[0];
}

function restore(url, bytes, options = {}) {
  return restoreBackup(url, Readable.from([bytes]), {
    migrationsFolder: 'prisma/migrations',
    secret: 'test secret',
    ...options,
  });
}

const bareDatabase = () => createDatabase(inject('postgresUrl'), randomUUID());

async function contentsOf(url) {
  const contents = {};
  for (const { tablename } of await execute(
    url,
    `SELECT tablename FROM pg_tables WHERE schemaname = 'public'`,
  )) {
    if ([...LEFT_OUT, 'Instance'].includes(tablename)) continue;
    contents[tablename] = await execute(url, `SELECT whole::text FROM "${tablename}" whole ORDER BY 1`);
  }
  return contents;
}

test('a backup restores whole, and one made while a study runs goes on to the same end', async () => {
  const source = await workshop();
  await checkSecret(source.store);
  await saveSecret(source.store, 'KEY', 'plain-value');
  const worker = await source.worker();
  const edits = ['echo 7 > src/a', 'printf "\\0\\377" > src/bin; echo crash > src/b', 'echo 4 > src/c'];
  const id = await source.study(sumStudy(edits, { name: `"quotes' \\ {null}` }).spec);
  await source.reaches(id, { phase: 'climb' });
  const midway = await backupOf(source.databaseUrl);
  const { candidates } = await source.reaches(id, { status: 'finished' });
  await worker.stop();

  const whole = await backupOf(source.databaseUrl);
  expect(String(gunzipSync(whole))).not.toMatch(/plain-value|test secret/);
  const copy = await bareDatabase();
  await restore(copy, whole);
  expect(await contentsOf(copy)).toEqual(await contentsOf(source.databaseUrl));

  const target = await workshop();
  await restore(target.databaseUrl, midway);
  await checkSecret(target.store);
  await target.worker();
  const verdicts = candidates.map(({ verdict, score }) => ({ verdict, score }));
  await target.reaches(id, { status: 'finished', final: { score: 21 }, candidates: verdicts });
});

test('a restore refuses a used instance, a wrong secret and a damaged file, and leaves nothing behind', async () => {
  const { store, databaseUrl } = await workshop();
  await saveSecret(store, 'KEY', 'value');
  const bytes = await backupOf(databaseUrl);
  await expect(restore(databaseUrl, bytes)).rejects.toThrow('is running');

  const url = await bareDatabase();
  const text = String(gunzipSync(bytes));
  await expect(restore(url, bytes, { secret: 'another' })).rejects.toThrow('BELAY_SECRET');
  await expect(restore(url, gzipSync(text.replace('"migrations":[', '$&"future",')))).rejects.toThrow(
    'newer Belay',
  );
  for (const damaged of [
    bytes.subarray(0, -9),
    gzipSync(text.replace('{"end":true}\n', '')),
    Buffer.from('text'),
  ])
    await expect(restore(url, damaged)).rejects.toThrow('not a whole Belay backup');
  expect(await contentsOf(url)).toEqual({});

  await restore(url, bytes, { secret: 'another', newSecret: true });
  await expect(restore(url, bytes)).rejects.toThrow('not empty');
});

test('a later version restores a backup as it was made, and then migrates it', async () => {
  const [from, to, migrationsFolder] = [await freshDatabase(), await bareDatabase(), temporaryFolder()];
  await execute(from, `INSERT INTO "Blob" (key, bytes) VALUES ('k', 'v')`);
  cpSync('prisma/migrations', migrationsFolder, { recursive: true });
  mkdirSync(join(migrationsFolder, '9_later'));
  writeFileSync(join(migrationsFolder, '9_later/migration.sql'), 'ALTER TABLE "Blob" RENAME key TO hash');
  await restore(to, await backupOf(from), { migrationsFolder });
  expect(await execute(to, 'SELECT hash FROM "Blob"')).toEqual([{ hash: 'k' }]);
});

test.for(readdirSync('e2e/stored'))('the stored database %s opens, and its studies go on', async (name) => {
  const shop = await workshop();
  const { store } = shop;
  await restore(shop.databaseUrl, readFileSync(join('e2e/stored', name)));
  const ids = Object.fromEntries((await listStudies(store.db)).map(({ name, id }) => [name, id]));
  const candidates = ['keep', 'crash', 'keep'].map((verdict) => ({ verdict }));
  expect(await shop.result(ids.finished)).toMatchObject({ final: { score: 11 }, candidates });
  expect(await store.db.datasetItem.count()).toBe(2);

  await shop.worker();
  await resumeStudy(store, ids.held);
  await reviewCandidate(store, ids.finished, 3, { decision: 'reject', by: 'test' });
  await shop.reaches(ids.held, { status: 'finished', final: { score: 11 }, candidates });
  await shop.reaches(ids.finished, { status: 'finished', final: { score: 17 } });
  for (const number of [2, 3]) {
    await shop.reaches(ids.climbing, { status: 'paused', waiting: [number] });
    await reviewCandidate(store, ids.climbing, number, { decision: 'approve', by: 'test' });
  }
  await shop.reaches(ids.climbing, { status: 'finished', final: { score: 1, gain: 1 } });
});
