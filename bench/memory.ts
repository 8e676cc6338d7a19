// The memory of a family of processes, on Linux.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { descendantsOf } from '#testing/processes';
import { textOf } from '#workers/workspace/sandbox/access';

/** In megabytes. PSS counts a page that processes share once; RSS counts it for each of them. */
export type Memory = { pss: number; rss: number };

/** The sum over these processes; one that has ended counts as nothing. */
export function memoryOf(pids: number[]): Memory {
  const rollups = pids.map((pid) => textOf(`/proc/${pid}/smaps_rollup`));
  const sum = (field: RegExp): number =>
    Math.round(rollups.reduce((total, text) => total + Number(field.exec(text)?.[1] ?? 0), 0) / 1024);
  return { pss: sum(/^Pss: +(\d+)/m), rss: sum(/^Rss: +(\d+)/m) };
}

/** The processes of the embedded Postgres of a data folder; none while it is down. */
export function postgresOf(home: string): number[] {
  const file = join(home, 'postgres/data/postmaster.pid');
  if (!existsSync(file)) return [];
  const postmaster = Number.parseInt(readFileSync(file, 'utf8'), 10);
  return [postmaster, ...descendantsOf(postmaster)];
}

/**
 * A `belay` command with all that it started (dashboard, keeper, sandboxes), and apart from those its Postgres,
 * whose cache fills as the database grows.
 */
export function instanceMemory(pid: number, home: string): { belay: Memory; postgres: Memory } {
  const postgres = postgresOf(home);
  const others = [pid, ...descendantsOf(pid)].filter((other) => !postgres.includes(other));
  return { belay: memoryOf(others), postgres: memoryOf(postgres) };
}
