// An external proposer's side of the API, in words. The commands and the MCP server both speak through it.
import { setTimeout } from 'node:timers/promises';
import type { z } from 'zod';
import { Refusal } from '#core/errors';
import { count, fenced, figure, some } from '#core/format';
import type { NextBrief, OfferView, OpenStudy, Outcome, ReadQuery, Submission } from '#core/views/proposal';
import type { Client } from '../web/api/client';
import type { Connection } from './connection';

const POLL_MS = 200;
const EDITABLE_SHOWN = 30;

/** A candidate of a study. */
export type Place = { id: string; number: number };

/** Asks until the answer is settled, or patience ends; then gives the last answer. */
async function poll<Answer>(
  ask: () => Promise<Answer>,
  settled: (answer: Answer) => boolean,
  patience: AbortSignal,
): Promise<Answer> {
  for (;;) {
    const answer = await ask();
    if (settled(answer) || patience.aborted) return answer;
    await setTimeout(POLL_MS);
  }
}

export async function openStudies({ client }: Connection): Promise<OpenStudy[]> {
  return (await client.proposals.$get()).json();
}

export function studyLines(studies: OpenStudy[]): string {
  const lines = studies.map(({ id, name, status }) => `${id}  ${status}  ${name}`);
  return lines.join('\n') || 'No study takes proposals. Start one with `proposer: { kind: external }`.';
}

export async function onlyStudy(connection: Connection): Promise<string> {
  const studies = await openStudies(connection);
  const [first] = studies;
  if (first && studies.length === 1) return first.id;
  throw new Refusal(`${first ? 'Name one of these studies:\n' : ''}${studyLines(studies)}`);
}

export function nextBrief(
  { client, advance }: Connection,
  id: string,
  patience: AbortSignal,
): Promise<NextBrief> {
  advance(id);
  return poll<NextBrief>(
    async () => (await client.proposals[':id'].next.$post({ param: { id } })).json(),
    ({ state }) => state !== 'busy',
    patience,
  );
}

function candidateApi({ client }: Connection): Client['proposals'][':id'][':number'] {
  return client.proposals[':id'][':number'];
}

/** The brief, what its files are, and `steps`: how to reach them and answer. */
export async function briefText(
  connection: Connection,
  id: string,
  { brief, candidate, commit, prefix, parent }: OfferView,
  steps: string[],
): Promise<string> {
  const param = { id, number: candidate };
  const { files } = await (await candidateApi(connection).files.$get({ param, query: {} })).json();
  const editable = files.filter((file) => file.editable).map(({ path }) => path);
  const base = commit ? `commit ${commit}` : "the target's files";
  const kept = parent.length > 0 ? `, plus ${count(parent.length, 'kept change')}` : ', unchanged';
  const folder = prefix ? ` Paths are relative to ${prefix} in the repository.` : '';
  return [
    brief.trimEnd(),
    '## Handing it back',
    `Your change must apply to the parent: ${base}${kept}.${folder} A proposal that does not apply comes back with the cause, and costs nothing.`,
    `Its editable files: ${some(editable, EDITABLE_SHOWN)}`,
    steps.map((step) => `- ${step}`).join('\n'),
  ].join('\n\n');
}

export async function listFiles(connection: Connection, param: Place, folder?: string): Promise<string> {
  const response = await candidateApi(connection).files.$get({ param, query: { folder } });
  const { files, omitted } = await response.json();
  const lines = files.map(({ path, size, editable }) => `${path}\t${size}${editable ? '\teditable' : ''}`);
  if (omitted > 0) lines.push(`${count(omitted, 'more file')}; name a folder to see them.`);
  return lines.join('\n');
}

export async function readFile(
  connection: Connection,
  param: Place,
  query: z.input<typeof ReadQuery>,
): Promise<string> {
  return (await (await candidateApi(connection).file.$get({ param, query })).json()).text;
}

export async function searchFiles(connection: Connection, param: Place, text: string): Promise<string> {
  const { matches, more } = await (
    await candidateApi(connection).search.$get({ param, query: { text } })
  ).json();
  const lines = matches.map((match) => `${match.path}:${match.line}:${match.text}`);
  if (more) lines.push('There are more; search for something longer.');
  return lines.join('\n') || 'Nothing matches.';
}

export async function parentPatch(connection: Connection, param: Place): Promise<Buffer> {
  return Buffer.from(await (await candidateApi(connection).patch.$get({ param })).arrayBuffer());
}

export async function submit(connection: Connection, param: Place, json: Submission): Promise<void> {
  await candidateApi(connection).$put({ param, json });
}

export function verdictOf(connection: Connection, param: Place, patience: AbortSignal): Promise<Outcome> {
  connection.advance(param.id);
  return poll<Outcome>(
    async () => (await candidateApi(connection).$get({ param })).json(),
    ({ verdict, status }) => verdict !== null || status !== 'running',
    patience,
  );
}

export function verdictText(number: number, { verdict, reason, score, log, status }: Outcome): string {
  if (!verdict) return `#${number} has no verdict yet; the study is ${status}. Ask for the verdict again.`;
  const line = `#${number} ${verdict}${score === null ? '' : `, score ${figure(score)}`}. ${reason}`;
  return log?.trim() ? `${line}\n\n${fenced(log)}` : line;
}
