import { isUtf8 } from 'node:buffer';
import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { messageOf, Refusal } from '#core/errors';
import type { Edits } from '#core/views/proposal';
import * as agent from '../agent';
import { type Connection, withConnection } from '../connection';
import { type Output, plain, printFile } from '../report';
import { interrupted } from '../shutdown';

/** The exit status of `belay next` when there will be no more briefs, which ends a shell loop. */
const CLIMB_OVER = 3;

function placeOf(id: string, candidate: string): agent.Place {
  const number = Number(candidate);
  if (!Number.isInteger(number)) throw new Refusal(`A candidate is a number, as in the brief's title.`);
  return { id, number };
}

function steps({ id, number }: agent.Place): string[] {
  const place = `${id} ${number}`;
  return [
    `Look at it: \`belay parent list ${place} [FOLDER]\`, \`belay parent search ${place} TEXT\`, \`belay parent read ${place} PATH\``,
    `Or bring a clean checkout of the commit to it: \`belay parent patch ${place} | git apply --index --allow-empty\``,
    `Send a diff: \`git diff | belay submit ${place} -m 'HYPOTHESIS'\` (\`git add -N\` new files first)`,
    `Or send whole files: \`belay submit ${place} -m 'HYPOTHESIS' --files PATH...\``,
  ];
}

export function next(given: string | undefined, { json }: Output): Promise<number> {
  return withConnection(async (connection) => {
    const id = given ?? (await agent.onlyStudy(connection));
    const answer = await agent.nextBrief(connection, id, interrupted);
    if (json) console.log(JSON.stringify({ id, ...answer }, null, 2));
    if (answer.state !== 'open') {
      console.error(answer.message);
      return answer.state === 'ended' ? CLIMB_OVER : 1;
    }
    if (!json)
      console.log(
        plain(await agent.briefText(connection, id, answer, steps({ id, number: answer.candidate }))),
      );
    return 0;
  });
}

/** `-` is stdin. */
async function textOf(path: string): Promise<string> {
  if (path === '-' && process.stdin.isTTY)
    throw new Refusal('Pipe a diff in, or give --diff FILE or --files PATH...');
  const bytes = await (path === '-' ? buffer(process.stdin) : readFile(path)).catch((error: unknown) => {
    throw new Refusal(`Cannot read ${path}: ${messageOf(error)}`);
  });
  if (!isUtf8(bytes)) throw new Refusal(`${path === '-' ? 'The diff' : path} is not UTF-8 text.`);
  return bytes.toString();
}

async function printVerdict(connection: Connection, place: agent.Place, json = false): Promise<number> {
  const outcome = await agent.verdictOf(connection, place, interrupted);
  console.log(json ? JSON.stringify(outcome, null, 2) : plain(agent.verdictText(place.number, outcome)));
  return outcome.verdict ? 0 : 1;
}

type SubmitOptions = Output & { hypothesis: string; diff?: string; files?: string[]; detach?: boolean };

export async function submit(id: string, candidate: string, options: SubmitOptions): Promise<number> {
  const { hypothesis, diff = '-', files, detach, json } = options;
  const place = placeOf(id, candidate);
  const edits: Edits = files
    ? { files: Object.fromEntries(await Promise.all(files.map(async (path) => [path, await textOf(path)]))) }
    : { diff: await textOf(diff) };
  return withConnection(async (connection) => {
    await agent.submit(connection, place, { hypothesis, ...edits });
    return detach ? 0 : printVerdict(connection, place, json);
  });
}

export function verdict(id: string, candidate: string, { json }: Output): Promise<number> {
  return withConnection((connection) => printVerdict(connection, placeOf(id, candidate), json));
}

function print(look: (connection: Connection) => Promise<string | Buffer>): Promise<number> {
  return withConnection(async (connection) => {
    printFile(await look(connection));
    return 0;
  });
}

export function listParent(id: string, candidate: string, folder?: string): Promise<number> {
  return print(
    async (connection) => `${await agent.listFiles(connection, placeOf(id, candidate), folder)}\n`,
  );
}

export function searchParent(id: string, candidate: string, text: string): Promise<number> {
  return print(
    async (connection) => `${await agent.searchFiles(connection, placeOf(id, candidate), text)}\n`,
  );
}

export function readParent(
  id: string,
  candidate: string,
  path: string,
  range: { from?: string; lines?: string },
): Promise<number> {
  return print((connection) => agent.readFile(connection, placeOf(id, candidate), { path, ...range }));
}

export function parentPatch(id: string, candidate: string): Promise<number> {
  return print((connection) => agent.parentPatch(connection, placeOf(id, candidate)));
}
