import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import * as z from 'zod';
import { type BlobStore, FileState } from '#core/tree/change';
import { sha256 } from '#store/blobs';
import { type Content, create } from './disk';

const PART_BYTES = 8 * 2 ** 20;

/** Long past, so that setup's output and a tree's files are newer to make, cargo and Python. */
const BASE_TIME = new Date('2020-01-01T00:00:00Z');

/** The base in the blob store: the bytes of `files` in a row, cut into compressed `parts`. */
const Archive = z.object({
  files: z.array(FileState.extend({ path: z.string(), size: z.int(), included: z.boolean() })),
  parts: z.array(z.string()),
  /** Paths that the repository has and no tree may touch: submodules and hidden files. */
  withheld: z.array(z.string()),
  /** The .gitignore files above the checkout, when that is a subfolder. */
  outerIgnores: z.array(z.object({ path: z.string(), text: z.string() })),
});
export type Archive = z.infer<typeof Archive>;

/** Runs see an included file, and nothing else does. */
export type SourceFile = Content & { path: string; included: boolean };

async function put(blobs: BlobStore, bytes: Buffer | string): Promise<string> {
  return blobs.put(await promisify(gzip)(bytes, { level: 1 }));
}

async function get(blobs: BlobStore, key: string): Promise<Buffer> {
  return promisify(gunzip)(await blobs.get(key));
}

export async function packFiles(
  source: AsyncIterable<SourceFile>,
  blobs: BlobStore,
): Promise<Pick<Archive, 'files' | 'parts'>> {
  const files: Archive['files'] = [];
  const parts: string[] = [];
  const part = Buffer.allocUnsafe(PART_BYTES);
  let filled = 0;
  for await (const { bytes, path, mode, included } of source) {
    files.push({ path, mode, included, size: bytes.length, blob: sha256(bytes) });
    for (let at = 0; at < bytes.length; ) {
      const copied = bytes.copy(part, filled, at);
      at += copied;
      filled = (filled + copied) % PART_BYTES;
      if (filled === 0) parts.push(await put(blobs, part));
    }
  }
  if (filled > 0) parts.push(await put(blobs, part.subarray(0, filled)));
  return { files, parts };
}

export function saveArchive(archive: Archive, blobs: BlobStore): Promise<string> {
  return put(blobs, JSON.stringify(archive));
}

export async function loadArchive(index: string, blobs: BlobStore): Promise<Archive> {
  return Archive.parse(JSON.parse((await get(blobs, index)).toString()));
}

/** Writes all files, included ones too, into a new folder. */
export async function unpack(archive: Archive, blobs: BlobStore, folder: string): Promise<void> {
  // With all folders made first, no link can take a folder's place and lead a later write outside.
  for (const parent of new Set(['.', ...archive.files.map(({ path }) => dirname(path))])) {
    mkdirSync(join(folder, parent), { recursive: true });
  }
  const parts = [...archive.parts];
  let part: Buffer = Buffer.alloc(0);
  for (const { path, mode, size } of archive.files) {
    const bytes = Buffer.allocUnsafe(size);
    for (let at = 0; at < size; ) {
      if (part.length === 0) part = await get(blobs, parts.shift() ?? '');
      const copied = part.copy(bytes, at);
      at += copied;
      part = part.subarray(copied);
    }
    create(join(folder, path), { mode, bytes }, BASE_TIME);
  }
}
