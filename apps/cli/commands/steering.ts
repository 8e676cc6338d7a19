import { ForkInput } from '#core/views/steering';
import { withConnection } from '../connection';
import { toItsEnd } from '../follow';
import { type Output, plain } from '../report';

export function idea(id: string, text: string): Promise<number> {
  return withConnection(async ({ client }) => {
    await client.studies[':id'].ideas.$post({ param: { id }, json: { text } });
    console.error('Queued. One proposal will get it.');
    return 0;
  });
}

export function extend(id: string, { json, ...more }: Output & { candidates?: number }): Promise<number> {
  return withConnection((connection) =>
    toItsEnd(connection, connection.client.studies[':id'].extend.$post({ param: { id }, json: more }), json),
  );
}

/** `file` is a study file. The fork takes from it all that a fork may change. */
export function fork(
  id: string,
  { json, file, ...given }: Output & ForkInput & { file?: string },
): Promise<number> {
  return withConnection(async (connection) => {
    const { client } = connection;
    const spec = file ? await (await import('../files')).sendStudyFile(client, file) : {};
    const replaced = Object.fromEntries(Object.entries(spec).filter(([key]) => key in ForkInput.shape));
    const started = client.studies[':id'].fork.$post({ param: { id }, json: { ...replaced, ...given } });
    return toItsEnd(connection, started, json);
  });
}

export function notes(id: string, { worked, failed }: { worked?: string; failed?: string }): Promise<number> {
  return withConnection(async ({ client }) => {
    const route = client.studies[':id'].notes;
    if (worked) await route.$post({ param: { id }, json: { worked: true, text: worked } });
    if (failed) await route.$post({ param: { id }, json: { worked: false, text: failed } });
    for (const note of await (await route.$get({ param: { id } })).json())
      console.log(plain(`${note.worked ? 'Worked:      ' : 'Did not work:'} ${note.text}`));
    return 0;
  });
}
