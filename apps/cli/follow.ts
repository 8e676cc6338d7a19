import { setTimeout } from 'node:timers/promises';
import type { StudyResult } from '#core/views/study';
import type { Connection } from './connection';
import { candidateLine, plain, resultText } from './report';
import { interrupted } from './shutdown';

/** A short study's end is noticed at once, and a long one is asked once a second. */
function pollMs(): number {
  return Math.min(1000, 100 + performance.now() / 20);
}

/** Reports progress on stderr until the study ends or pauses, or Ctrl-C. */
export async function follow({ client, serverUrl, advance }: Connection, id: string): Promise<void> {
  const study = client.studies[':id'];
  const told = new Set<string>();
  function tell(key: string, text: string): void {
    if (!told.has(key)) console.error(text);
    told.add(key);
  }

  advance(id);
  for (let since = 0; !interrupted.aborted; await setTimeout(pollMs())) {
    const update = await (await study.updates.$get({ param: { id }, query: { since } })).json();
    since = update.revision;
    tell('start', plain(`Study ${id}: ${update.name}${serverUrl ? ` (${serverUrl}/studies/${id})` : ''}`));
    for (const { kind, message } of update.notes) tell(`note ${kind}`, plain(`Note: ${message}`));
    for (const row of update.candidates) if (row.verdict) tell(`#${row.number}`, candidateLine(row));
    if (update.status !== 'running') return;
    tell(update.phase, `Phase: ${update.phase}`);
    for (const number of update.awaited)
      tell(
        `awaited ${number}`,
        `Waiting for a proposal for #${number}. Take its brief with: belay next ${id}`,
      );
    for (const number of update.waiting)
      tell(
        `waiting ${number}`,
        `#${number} waits for a decision: belay review ${id} ${number} approve|reject`,
      );
    if (update.workers === 0) tell('workers', 'No worker is connected. Start one with `belay worker`.');
  }
  // Left running with no server, the study would start to spend again at the next `belay start`.
  if (!serverUrl) await study.pause.$post({ param: { id } });
  console.error(serverUrl ? 'The study goes on, on the server.' : `Paused. Go on with: belay resume ${id}`);
}

/** Prints the result, and gives the exit status that it stands for. */
export async function printResult({ client }: Connection, id: string, json = false): Promise<number> {
  const result: StudyResult = await (await client.studies[':id'].$get({ param: { id } })).json();
  const { status, halt } = result;
  if (halt) console.error(plain([halt.log?.trimEnd(), halt.message].filter(Boolean).join('\n\n')));
  if (json) console.log(JSON.stringify(result, null, 2));
  else if (halt?.kind !== 'refused') console.log(resultText(result));
  if (halt?.kind === 'refused') return 2;
  return status === 'finished' || (status === 'running' && !interrupted.aborted) ? 0 : 1;
}

/** Follows a study that has just been asked for, and prints its result. */
export async function toItsEnd(
  connection: Connection,
  started: Promise<{ json(): Promise<{ id: string }> }>,
  json?: boolean,
): Promise<number> {
  const { id } = await (await started).json();
  await follow(connection, id);
  return printResult(connection, id, json);
}
