import { NotFound } from '#core/errors';
import { headingsOf } from '#core/guards/markdown';
import type { ErrandInput, ErrandOutput } from '#core/views/errand';
import { accessTo } from '../access';
import type { Tools } from '../tools';
import { withTemporary } from '../workspace/scratch';
import { openSource } from '../workspace/source';

export function listHeadings(
  tools: Tools,
  { source, path }: ErrandInput<'headings'>,
  signal: AbortSignal,
): Promise<ErrandOutput<'headings'>> {
  return withTemporary(tools.folder, async (scratch) => {
    const { read } = await openSource(source, scratch, await accessTo(source, tools, signal));
    for await (const file of read()) {
      if (file.path === path)
        return headingsOf(file.bytes.toString()).map(({ title, level }) => ({ title, level }));
    }
    throw new NotFound(`The target has no file ${path}.`);
  });
}
