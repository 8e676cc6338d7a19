import { Refusal } from '#core/errors';
import { type Connection, connectToServer, withConnection } from '../connection';
import { follow, printResult } from '../follow';
import type { Output } from '../report';

export async function run(file: string, { json, detach }: Output & { detach?: boolean }): Promise<number> {
  // Reading study files takes a while to load, and the other commands here have no need of it.
  const { loadStudyFile, sendStudyFile } = await import('../files');
  // A mistake in the file is refused before any service starts.
  await loadStudyFile(file);
  const create = async ({ client }: Connection): Promise<string> => {
    const spec = await sendStudyFile(client, file);
    return (await (await client.studies.$post({ json: spec, query: {} })).json()).id;
  };
  if (!detach) {
    return withConnection(async (connection) => {
      const id = await create(connection);
      await follow(connection, id);
      return printResult(connection, id, json);
    });
  }
  const server = await connectToServer();
  if (!server) throw new Refusal('--detach needs a running server. Start one with `belay start`.');
  const id = await create(server);
  console.log(json ? JSON.stringify({ id }) : id);
  return 0;
}

export function show(id: string, { json, wait }: Output & { wait?: boolean }): Promise<number> {
  return withConnection(async (connection) => {
    if (wait) await follow(connection, id);
    return printResult(connection, id, json);
  });
}

export function pause(id: string): Promise<number> {
  return withConnection(async ({ client }) => {
    await client.studies[':id'].pause.$post({ param: { id } });
    return 0;
  });
}

/** With no server to go on with the study, this command stays until it ends. */
async function goOn(connection: Connection, id: string, json?: boolean): Promise<number> {
  if (!connection.serverUrl) await follow(connection, id);
  return printResult(connection, id, json);
}

export function resume(id: string, { json }: Output): Promise<number> {
  return withConnection(async (connection) => {
    await connection.client.studies[':id'].resume.$post({ param: { id } });
    return goOn(connection, id, json);
  });
}

export function stop(id: string, { json, skipAudit }: Output & { skipAudit?: boolean }): Promise<number> {
  return withConnection(async (connection) => {
    const query = { skipAudit: skipAudit ? 'true' : undefined };
    await connection.client.studies[':id'].stop.$post({ param: { id }, query });
    return goOn(connection, id, json);
  });
}
