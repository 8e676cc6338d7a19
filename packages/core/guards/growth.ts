import bytes from 'bytes';
import { toBytes } from '../study/units';
import { isBinary, type TextChange } from '../tree/texts';

/** By default a file may double, or grow by this much if that is more. A prompt's share is about 8,000 tokens. */
const LEAST_ROOM = { prose: toBytes('32KB'), other: toBytes('1MB') };

/** Growth counts from the baseline, so that many small steps cannot pass the limit either. */
export function overgrowth(
  file: TextChange,
  { baseSize, prose, maxGrowth }: { baseSize: number; prose: boolean; maxGrowth?: string },
): string | null {
  const { path, before, after } = file;
  const sizeOf = (text: string | null): number => new TextEncoder().encode(text ?? '').length;
  // The size of a binary file cannot be told from its text.
  if (isBinary(file)) return null;
  const size = sizeOf(after);
  const room = maxGrowth ? toBytes(maxGrowth) : Math.max(baseSize, LEAST_ROOM[prose ? 'prose' : 'other']);
  if (size - baseSize <= room || size <= sizeOf(before)) return null;
  return `it makes ${path} ${bytes(size - baseSize)} larger than in the baseline, and \`target.maxGrowth\` allows ${bytes(room)}`;
}
