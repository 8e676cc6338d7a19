import { writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { execa } from 'execa';
import type { StudyResult } from '#core/views/study';
import { withTemporary } from '#workers/workspace/scratch';

export function inScratch<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  return withTemporary(join(tmpdir(), 'belay-bench'), work);
}

/** `belay run` of the built product, with its data and the study file in `folder`. */
export async function runStudy(
  folder: string,
  study: object,
  env: Record<string, string> = {},
  onStart?: (running: { pid: number; stderr: Readable }) => void,
): Promise<StudyResult> {
  await writeFile(join(folder, 'study.yaml'), JSON.stringify(study));
  const running = execa(process.execPath, [resolve('dist/cli/belay.js'), 'run', 'study.yaml', '--json'], {
    cwd: folder,
    env: { ...env, BELAY_HOME: join(folder, 'home') },
  });
  onStart?.({ pid: running.pid as number, stderr: running.stderr });
  return JSON.parse((await running).stdout);
}

/** A reply that both Belay's model proposer and OpenEvolve read as one edit. */
export function editReply(path: string, before: string, after: string): string {
  return `Hypothesis: an edit\n\nFILE: ${path}\n<<<<<<< SEARCH\n${before}\n=======\n${after}\n>>>>>>> REPLACE`;
}
