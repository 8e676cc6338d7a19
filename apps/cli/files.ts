// Sending this machine's study and dataset files to the API.
import { Refusal } from '#core/errors';
import { uploadForm } from '#core/formats/datasets/form';
import type { UploadMapping } from '#core/formats/datasets/mapping';
import type { Upload } from '#core/formats/datasets/upload';
import type { StudySpec } from '#core/study/study';
import type { SavedDataset } from '#core/views/dataset';
import { loadStudyFile } from '#workers/study-file';
import { ApiError, type Client } from '../web/api/client';

export { loadStudyFile };

export async function sendDataset(
  client: Client,
  name: string,
  upload: Upload,
  mapping: UploadMapping,
): Promise<SavedDataset> {
  try {
    return await (
      await client.datasets[':name'].versions.$post({ param: { name }, form: uploadForm(upload, mapping) })
    ).json();
  } catch (error) {
    throw error instanceof ApiError && error.status === 400
      ? new Refusal(`${upload.name}: ${error.message}`)
      : error;
  }
}

/** Reads a study file, and stores the dataset file that it names. */
export function sendStudyFile(client: Client, file: string): Promise<StudySpec> {
  return loadStudyFile(file, (...dataset) => sendDataset(client, ...dataset));
}
