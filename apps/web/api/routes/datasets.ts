import { z } from '@hono/zod-openapi';
import { Refusal } from '#core/errors';
import type { UploadMapping } from '#core/formats/datasets/mapping';
import { LIMITS } from '#core/formats/datasets/table';
import { previewUpload, type Upload } from '#core/formats/datasets/upload';
import { parseJson } from '#core/json';
import { DatasetName, DatasetSpec } from '#core/study/dataset';
import { text } from '#core/study/fields';
import {
  DatasetEdit,
  DatasetPreview,
  ItemPage,
  SavedDataset,
  SplitPreview,
  UploadOptions,
  VersionListing,
} from '#core/views/dataset';
import { deleteDataset, editDataset } from '#store/datasets/edit';
import { importDataset } from '#store/datasets/upload';
import {
  browseItems,
  downloadDataset,
  listDatasets,
  listVersions,
  previewSplits,
} from '#store/datasets/views';
import { DONE, guarded, returns, routes, takes } from '../route';
import { Counter } from './studies';

const FileField = z.file().openapi({ type: 'string', format: 'binary' });
const UploadForm = z.object({
  file: z.union([FileField, z.array(FileField)], 'must be a file'),
  options: z
    .string()
    .optional()
    .describe('JSON: expected, inputs, metadata, split, sheet and, for a folder, cases'),
});
const form = { required: true, content: { 'multipart/form-data': { schema: UploadForm } } };
/** The files, and room for the form around them. */
const FORM_MEGABYTES = LIMITS.megabytes + 10;
const params = z.object({ name: DatasetName });

async function uploadIn({
  file,
  options = '{}',
}: z.infer<typeof UploadForm>): Promise<[Upload, UploadMapping]> {
  const parsed = UploadOptions.safeParse(parseJson(options));
  if (!parsed.success) throw new Refusal(`The options cannot be read: ${z.prettifyError(parsed.error)}`);
  const { cases, ...mapping } = parsed.data;
  const files = [file].flat();
  if (files.length !== (cases?.length ?? 1))
    throw new Refusal('Send one file, or one for each entry of options.cases.');
  const name = (files[0] as File).name.replaceAll('\0', '').slice(0, 255);
  const bytesOf = async (index: number): Promise<Uint8Array> =>
    new Uint8Array(await (files[index] as File).arrayBuffer());
  if (!cases) return [{ name, bytes: await bytesOf(0) }, mapping];
  return [
    {
      name,
      files: await Promise.all(
        cases.map(async (entry, index) => ({ ...entry, bytes: await bytesOf(index) })),
      ),
    },
    mapping,
  ];
}

export const datasets = routes()
  .openapi(
    guarded({
      method: 'get',
      path: '/datasets',
      needs: 'read',
      summary: "Each dataset's latest version",
      responses: { 200: returns(z.array(VersionListing)) },
    }),
    async (c) => c.json(await listDatasets(c.env.store.db), 200),
  )
  .openapi(
    guarded(
      {
        method: 'post',
        path: '/datasets/preview',
        summary: 'Read a file as an upload would, and store nothing',
        request: { body: form },
        responses: { 200: returns(DatasetPreview) },
      },
      FORM_MEGABYTES,
    ),
    async (c) => c.json(await previewUpload(...(await uploadIn(c.req.valid('form')))), 200),
  )
  .openapi(
    guarded({
      method: 'post',
      path: '/datasets/splits',
      needs: 'read',
      summary: 'The splits that a study would get, and the gain that they can detect',
      request: { body: takes(DatasetSpec) },
      responses: { 200: returns(SplitPreview) },
    }),
    async (c) => c.json(await previewSplits(c.env.store.db, c.req.valid('json')), 200),
  )
  .openapi(
    guarded(
      {
        method: 'post',
        path: '/datasets/{name}/versions',
        summary: "Upload a file or a folder of cases as a dataset's first or next version",
        request: { params, body: form },
        responses: { 200: returns(SavedDataset) },
      },
      FORM_MEGABYTES,
    ),
    async (c) =>
      c.json(
        await importDataset(
          c.env.store.db,
          c.req.valid('param').name,
          ...(await uploadIn(c.req.valid('form'))),
        ),
        200,
      ),
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/datasets/{name}/versions',
      needs: 'read',
      summary: "A dataset's versions, newest first",
      request: { params },
      responses: { 200: returns(z.array(VersionListing)) },
    }),
    async (c) => c.json(await listVersions(c.env.store.db, c.req.valid('param').name), 200),
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/datasets/{name}/items',
      needs: 'read',
      summary: 'Browse and search the items of a version, by default the latest',
      request: {
        params,
        query: z.object({
          version: Counter.optional(),
          search: text(500).optional(),
          offset: Counter.default(0),
          limit: Counter.max(500).default(50),
        }),
      },
      responses: { 200: returns(ItemPage) },
    }),
    async (c) =>
      c.json(await browseItems(c.env.store.db, c.req.valid('param').name, c.req.valid('query')), 200),
  )
  .openapi(
    guarded({
      method: 'patch',
      path: '/datasets/{name}/items',
      summary: 'Add, correct and remove items, which makes a version',
      request: { params, body: takes(DatasetEdit) },
      responses: { 200: returns(SavedDataset) },
    }),
    async (c) =>
      c.json(await editDataset(c.env.store.db, c.req.valid('param').name, c.req.valid('json')), 200),
  )
  .openapi(
    guarded({
      method: 'get',
      path: '/datasets/{name}/download',
      needs: 'read',
      summary: 'A version as JSON Lines',
      request: { params, query: z.object({ version: Counter.optional() }) },
      responses: { 200: { description: 'The file' } },
    }),
    async (c) => {
      const { name } = c.req.valid('param');
      return c.body(await downloadDataset(c.env.store.db, name, c.req.valid('query').version), 200, {
        'Content-Type': 'application/octet-stream',
        'Content-Disposition': `attachment; filename*=UTF-8''${encodeURIComponent(name)}.jsonl`,
      });
    },
  )
  .openapi(
    guarded({
      method: 'delete',
      path: '/datasets/{name}',
      summary: 'Delete a dataset that no study uses',
      request: { params },
      responses: DONE,
    }),
    async (c) => {
      await deleteDataset(c.env.store.db, c.req.valid('param').name);
      return c.body(null, 204);
    },
  );
