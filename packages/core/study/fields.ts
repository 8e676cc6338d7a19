import * as z from 'zod';

/** Postgres and the kernel both refuse NUL, so it is turned away at the door. */
export function text(max: number): z.ZodString {
  return z
    .string()
    .max(max)
    .refine((value) => !value.includes('\0'), { error: 'must not contain a NUL character' });
}

export const Name = text(200).trim().min(1);
export const ShellCommand = text(20_000).trim().min(1);
export const EnvName = z.string().regex(/^[A-Za-z_]\w{0,199}$/, 'expected a variable name such as API_KEY');

/** A path or glob inside the repository. */
export const RepoPath = text(1000)
  .min(1)
  .refine((path) => !path.startsWith('/') && !path.split('/').includes('..'), {
    error: 'must be relative to the repository and stay inside it',
  })
  .overwrite((path) => path.replace(/^(\.\/)+(?=.)/, ''));

/** A list that may be written as its only element. */
export function listOf<Item extends z.ZodType>(item: Item, max: number): z.ZodType<z.output<Item>[]> {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item).max(max));
}

/** A name that stands in a URL's path, where a dot or two would be read as a folder. */
export const PathName = Name.regex(/[^.]/, 'must be more than dots');
