import * as z from 'zod';

/** A git file mode, and the key of the file's bytes in the blob store. */
export const FileState = z.object({ mode: z.enum(['100644', '100755', '120000']), blob: z.string() });
export type FileState = z.infer<typeof FileState>;

/** A null side means that the file does not exist; a rename is a deletion and an addition. */
export const FileChange = z.object({
  path: z.string(),
  before: FileState.nullable(),
  after: FileState.nullable(),
});
export type FileChange = z.infer<typeof FileChange>;

/** A candidate's edit against its parent, sorted by path. */
export const Change = z.array(FileChange);
export type Change = z.infer<typeof Change>;

/** Content-addressed bytes, shared by all workers. Keys are SHA-256 in hex. */
export type BlobStore = {
  put(bytes: Uint8Array): Promise<string>;
  get(key: string): Promise<Uint8Array>;
};
