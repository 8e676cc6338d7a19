import { asText } from '#core/dataset/item';
import { Refusal } from '#core/errors';
import { count, head } from '#core/format';
import type { UploadMapping } from '#core/formats/datasets/mapping';
import { previewUpload } from '#core/formats/datasets/upload';
import { DatasetName } from '#core/study/dataset';
import { datasetNameOf, readUpload } from '#workers/dataset-file';
import { withConnection } from '../connection';
import { sendDataset } from '../files';

type Options = UploadMapping & { json?: boolean };

export async function preview(file: string, { json, ...mapping }: Options): Promise<number> {
  const {
    columns,
    count: total,
    items,
    notes,
    problem,
  } = await previewUpload(await readUpload(file), mapping);
  if (problem) throw new Refusal(problem);
  for (const note of notes) console.error(note);
  if (json) {
    console.log(JSON.stringify({ columns, count: total, items }));
    return 0;
  }
  const shown = (value: unknown): string => head(asText(value).replace(/[\s\p{Cc}]+/gu, ' '), 40);
  console.table(
    items.map((item) => Object.fromEntries(columns.map((name) => [shown(name), shown(item[name])]))),
  );
  console.log(count(total, 'item'));
  return 0;
}

export async function add(
  file: string,
  { json, name, ...mapping }: Options & { name?: string },
): Promise<number> {
  const named = DatasetName.safeParse(name ?? (await datasetNameOf(file)));
  if (!named.success) throw new Refusal(`The name ${named.error.issues[0]?.message}.`);
  const upload = await readUpload(file);
  const saved = await withConnection(({ client }) => sendDataset(client, named.data, upload, mapping));
  const words = `${saved.name}, version ${saved.version}${saved.changed ? '' : ' (unchanged)'}: ${count(saved.count, 'item')}`;
  console.log(json ? JSON.stringify(saved) : words);
  return 0;
}
