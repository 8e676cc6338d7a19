import { expect, test } from 'vitest';
import { type Item, SPLITS } from '#core/dataset/item';
import type { Split } from '#core/search/types';
import type { DatasetSpec } from '#core/study/dataset';
import { DatasetEdit, type SavedDataset } from '#core/views/dataset';
import { freshStore } from '#testing/store';
import { openBlobs, sha256 } from '../blobs';
import type { Store } from '../store';
import { deleteDataset, editDataset } from './edit';
import { freezeDataset, itemsAt } from './freeze';
import { importDataset } from './upload';
import { browseItems, downloadDataset } from './views';

function csv(count: number, from = 0): string {
  return [
    'text,expected',
    ...Array.from({ length: count }, (_, row) => `Question ${from + row},l${(from + row) % 4}`),
  ].join('\n');
}

function upload({ db }: Store, text: string, name = 'd'): Promise<SavedDataset> {
  return importDataset(db, name, { name: 'file', bytes: Buffer.from(text) }, {});
}

async function all({ db }: Store, search?: string, name = 'd'): Promise<Item[]> {
  return (await browseItems(db, name, { search, offset: 0, limit: 500 })).items;
}

/** Freezes the dataset for a study of this id, and gives its items with their splits. */
async function study(
  store: Store,
  id: string,
  spec: Partial<DatasetSpec> = {},
): Promise<(Item & { split: Split })[]> {
  await store.db.study.createMany({ data: { id, name: id, spec: {}, progress: {} }, skipDuplicates: true });
  const { counts } = await freezeDataset(store, id, { name: 'd', ...spec });
  const splits = SPLITS.map(async (split) =>
    (await itemsAt(store.db, id, split, [...Array(counts[split]).keys()])).map((item) => ({
      ...item,
      split,
    })),
  );
  return (await Promise.all(splits)).flat();
}

test('the same content makes no new version, also when saved differently or sent twice at once', async () => {
  const store = await freshStore();
  const files = [csv(5), csv(5).replaceAll(',', ';')];
  const saved = await Promise.all(files.map((file) => upload(store, file)));
  expect(saved.map(({ version }) => version)).toEqual([1, 1]);
  await study(store, 's');
  const frozen = await freezeDataset(store, 's', { name: 'd' });
  expect(frozen.sources.toSorted()).toEqual(files.map(sha256).sort());
  expect(frozen.counts).toEqual({ fit: 5, validation: 0, test: 0 });
});

test('an edit stores only what changed, and an old study keeps its version', async () => {
  const store = await freshStore();
  await upload(store, csv(100));
  const before = await study(store, 'old');
  const [first, second] = await all(store);
  const edit = DatasetEdit.parse({
    version: 1,
    correct: [{ id: first?.id, item: { input: { text: 'Reworded' }, expected: 'x' } }],
    remove: [second?.id],
    add: [{ input: { text: 'Ünïcode\0 100%' }, expected: 'y' }],
  });
  expect(await editDataset(store.db, 'd', edit)).toMatchObject({ version: 2, count: 100 });
  expect(await store.db.datasetItem.count()).toBe(102);
  expect(await study(store, 'old')).toEqual(before);
  expect(await all(store, 'REWORDED')).toMatchObject([{ id: first?.id, expected: 'x' }]);
  expect(await all(store, 'üNÏ')).toMatchObject([{ input: { text: 'Ünïcode\0 100%' } }]);
  expect(await all(store, '%')).toHaveLength(1);
  await expect(editDataset(store.db, 'd', edit)).rejects.toThrow('the latest is 2');
});

test.each([undefined, { fit: 30, validation: 20, test: 30 }])(
  'an input keeps its split and id across versions (%j)',
  async (split) => {
    const store = await freshStore();
    await upload(store, csv(100));
    const before = await study(store, 'a', { split });
    const correct = before.map(({ id }) => ({ id, item: { input: { text: `Fixed ${id}` }, expected: 'z' } }));
    await editDataset(store.db, 'd', DatasetEdit.parse({ version: 1, correct }));
    const places = (items: typeof before): string[] => items.map(({ id, split }) => `${id} ${split}`).sort();
    expect(places(await study(store, 'b', { split }))).toEqual(places(before));

    await upload(store, csv(200, 20));
    const earlier = new Map(before.map((item) => [item.input.text, item]));
    const kept = (await study(store, 'c', { split })).filter(({ input }) => earlier.has(input.text));
    expect(kept.length).toBeGreaterThan(50);
    expect(kept).toEqual(kept.map(({ input }) => earlier.get(input.text)));
  },
);

test('inputs that differ by case or spacing share a split', async () => {
  const store = await freshStore();
  await upload(store, `${csv(60)}\n${csv(60).replace(/.*\n/, '').replaceAll('Question ', ' QUESTION  ')}`);
  const items = await study(store, 's');
  expect(new Set(items.map(({ id }) => id)).size).toBe(120);
  expect(new Set(items.map(({ input, split }) => `${/\d+/.exec(String(input.text))} ${split}`)).size).toBe(
    60,
  );
});

test('copies of an input share a split, though a column of ids tells them apart', async () => {
  const store = await freshStore();
  const rows = Array.from({ length: 120 }, (_, row) => `${row},Question ${row % 60},l${row % 4}`);
  await upload(store, ['ID,text,expected', ...rows].join('\n'));
  const items = await study(store, 's');
  expect(new Set(items.map(({ input, split }) => `${input.text} ${split}`)).size).toBe(60);
  expect(new Set(items.map(({ split }) => split)).size).toBe(3);
});

test('items come in the order asked, and a position past the end is an error', async () => {
  const store = await freshStore();
  await upload(store, csv(10));
  const ids = (await study(store, 's')).map(({ id }) => id);
  expect((await itemsAt(store.db, 's', 'fit', [7, 0, 7])).map(({ id }) => id)).toEqual([
    ids[7],
    ids[0],
    ids[7],
  ]);
  await expect(itemsAt(store.db, 's', 'fit', [10])).rejects.toThrow('lacks');
});

test('a download uploads to the same items', async () => {
  const store = await freshStore();
  await upload(
    store,
    '{"q": {"b": 1, "a": 2}, "ideal": ["x", "y"], "__expected": "not-contains:z", "__description": "k"}\n{"q": "2", "ideal": "w"}',
  );
  await upload(store, await new Response(await downloadDataset(store.db, 'd')).text(), 'copy');
  expect(await all(store, undefined, 'copy')).toMatchObject(await all(store));
});

test('cases keep their files in the blob store, and their answers apart', async () => {
  const store = await freshStore();
  const files = Object.entries({ 'a/run.sh': 'echo', 'a/expected.json': '{"n": 1}' }).map(([path, text]) => ({
    path,
    bytes: Buffer.from(text),
    executable: true,
  }));
  await importDataset(store.db, 'd', { name: 'cases', files }, {});
  expect(await study(store, 's')).toMatchObject([
    {
      input: { case: 'a' },
      expected: { n: 1 },
      fixture: [{ path: 'run.sh', blob: sha256('echo'), executable: true }],
    },
  ]);
  expect(Buffer.from(await openBlobs(store.db).get(sha256('echo'))).toString()).toBe('echo');
  expect((await freezeDataset(store, 's', { name: 'd' })).sources).toEqual([sha256('{"n": 1}')]);
});

test('a dataset cannot be deleted while a study uses it', async () => {
  const store = await freshStore();
  await upload(store, csv(5));
  await study(store, 'climb');
  await expect(deleteDataset(store.db, 'd')).rejects.toThrow('used by 1 study: climb');
  await store.db.study.deleteMany();
  await deleteDataset(store.db, 'd');
  expect(await store.db.datasetItem.count()).toBe(0);
});
