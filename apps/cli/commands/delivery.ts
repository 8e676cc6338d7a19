// Taking a patch to its repository.
import { Refusal } from '#core/errors';
import { ExportFormat, type StudyResult } from '#core/views/study';
import { type Connection, withConnection } from '../connection';
import { toItsEnd } from '../follow';
import { type Output, plain, printFile, withheldLines } from '../report';

const DRIFT_PATIENCE_MS = 15_000;

export function exportStudy(id: string, options: { format: string }): Promise<number> {
  const format = ExportFormat.safeParse(options.format).data;
  if (!format)
    throw new Refusal(
      `There is no format ${options.format}. Choose from ${ExportFormat.options.join(', ')}.`,
    );
  return withConnection(async (connection) => {
    const study = connection.client.studies[':id'];
    const file = await (await study.export.$get({ param: { id }, query: { format } })).arrayBuffer();
    const result: StudyResult = await (await study.$get({ param: { id } })).json();
    for (const line of withheldLines(result).slice(1)) console.error(line);
    const why = result.notes.find(({ kind }) => kind === 'result')?.message;
    if (format === 'patch' && !result.final)
      console.error(plain(why ?? 'This is the patch as it stands; it has not been confirmed.'));
    if (file.byteLength > 0 && (format === 'patch' || format === 'series'))
      await mentionDrift(connection, id);
    printFile(Buffer.from(file));
    return 0;
  });
}

export function branch(id: string, name: string): Promise<number> {
  return withConnection(async ({ client }) => {
    const pushed = await client.studies[':id'].branch.$post({ param: { id }, json: { branch: name } });
    console.log(`${name} is at ${(await pushed.json()).commit}.`);
    return 0;
  });
}

export function drift(
  id: string,
  { ref, measure, json }: Output & { ref?: string; measure?: boolean },
): Promise<number> {
  return withConnection(async (connection) => {
    const study = connection.client.studies[':id'];
    if (measure) return toItsEnd(connection, study.remeasure.$post({ param: { id }, json: { ref } }), json);
    const found = await (await study.drift.$get({ param: { id }, query: { ref } })).json();
    console.log(json ? JSON.stringify(found, null, 2) : plain(found.message));
    if (['applies', 'merges'].includes(found.state)) console.error('Add --measure to measure it there.');
    return found.state === 'conflicts' ? 1 : 0;
  });
}

/** A word on stderr beside an export. The export needs no repository, so one that is out of reach is no error. */
async function mentionDrift({ client }: Connection, id: string): Promise<void> {
  const found = await client.studies[':id'].drift
    .$get({ param: { id }, query: {} }, { init: { signal: AbortSignal.timeout(DRIFT_PATIENCE_MS) } })
    .then(
      (response) => response.json(),
      () => null,
    );
  if (!found || found.state === 'unmoved') return;
  const measurable = found.state === 'applies' || found.state === 'merges';
  console.error(
    plain(found.message + (measurable ? ` Measure it there with: belay drift ${id} --measure` : '')),
  );
}
