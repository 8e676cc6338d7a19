import type { SourceSpec } from '#core/study/target';
import { revealLogin } from '#store/secrets';
import type { Tools } from './tools';
import type { Access } from './workspace/remote';

/** What it takes to read a target's repository, or push to it. */
export async function accessTo(
  source: SourceSpec,
  { store, folder }: Tools,
  signal: AbortSignal,
): Promise<Access> {
  return { folder, signal, login: await revealLogin(store, source) };
}
