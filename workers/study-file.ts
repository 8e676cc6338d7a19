import { readFile } from 'node:fs/promises';
import { basename, dirname, resolve } from 'node:path';
import { Refusal } from '#core/errors';
import type { UploadMapping } from '#core/formats/datasets/mapping';
import type { Upload } from '#core/formats/datasets/upload';
import { decodeUtf8 } from '#core/formats/utf8';
import type { DatasetEntry, DatasetSpec } from '#core/study/dataset';
import { parseStudyFile } from '#core/study/file';
import type { StudySpec } from '#core/study/study';
import { isGitUrl } from '#core/study/target';
import { datasetNameOf, readUpload } from './dataset-file';

async function readText(path: string, what: string): Promise<string> {
  const bytes = await readFile(path).catch((error: NodeJS.ErrnoException) => {
    throw new Refusal(
      `Cannot read ${what} ${path}: ${error.code === 'ENOENT' ? 'there is no such file' : error.code}.`,
    );
  });
  return decodeUtf8(bytes, `Cannot read ${what} ${path}: it is not UTF-8 text. Save it as UTF-8.`);
}

/** Stores a dataset's file, and says which version holds it. */
export type SaveDataset = (
  name: string,
  upload: Upload,
  mapping: UploadMapping,
) => Promise<{ version: number }>;

async function storedDataset(
  entry: DatasetEntry,
  beside: (relative: string) => string,
  save?: SaveDataset,
): Promise<DatasetSpec> {
  const { file, name: given, version, split, repeats, seed, ...mapping } = entry;
  const name = given ?? (await datasetNameOf(beside(file as string)));
  const column = typeof split === 'object' && 'column' in split ? split.column : undefined;
  const saved =
    file && save
      ? await save(name, await readUpload(beside(file)), { ...mapping, split: column })
      : { version };
  return { name, version: saved.version, split, repeats, seed };
}

/**
 * Reads a study file, and what it points at, into a study that stands alone. Without `save`, a dataset's
 * file is only given its name, and the study cannot start yet.
 */
export async function loadStudyFile(path: string, save?: SaveDataset): Promise<StudySpec> {
  const beside = (relative: string): string => resolve(dirname(path), relative);
  const { program, references, target, dataset, ...rest } = parseStudyFile(
    await readText(path, 'the study file'),
  );
  const { repo } = target;
  return {
    ...rest,
    name: rest.name ?? basename(beside('.')),
    target:
      repo === undefined || isGitUrl(repo) || repo.startsWith('~')
        ? target
        : { ...target, repo: beside(repo) },
    program: typeof program === 'string' ? { text: await readText(beside(program), 'the program') } : program,
    references:
      references &&
      (await Promise.all(
        references.map(async (entry) =>
          typeof entry === 'string'
            ? { name: basename(entry), text: await readText(beside(entry), 'the reference') }
            : entry,
        ),
      )),
    dataset: dataset && (await storedDataset(dataset, beside, save)),
  };
}
