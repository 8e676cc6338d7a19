import { once } from 'node:events';
import { type CallToolResult, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';
import { ListQuery, ReadQuery, SearchQuery, Submission } from '#core/views/proposal';
import { version } from '../../../package.json';
import * as agent from '../agent';
import { type Connection, withConnection } from '../connection';
import { untilInterrupted } from '../shutdown';

/** Clients give up on a call after 60 s by default. */
const PATIENCE_MS = 40_000;

const INSTRUCTIONS =
  'Belay measures changes to a repository and keeps those that score better. Loop: next_brief, look at the ' +
  "parent's files, then submit one change with its hypothesis. Stop when next_brief says that the climb is over.";

const STEPS = [
  'Look at it with list_files, search_files and read_file, or bring your own checkout to it with parent_patch.',
  'Call submit with a hypothesis, and a diff or whole files.',
];

const Study = z.object({ study: z.string().regex(/^\w+$/).describe("The study's id") });
const Candidate = Study.extend({ candidate: z.int().describe("The number in the brief's title") });
const placeOf = ({ study, candidate }: z.infer<typeof Candidate>): agent.Place => ({
  id: study,
  number: candidate,
});

function serverFor(connection: Connection): McpServer {
  const server = new McpServer({ name: 'belay', version }, { instructions: INSTRUCTIONS });

  /** What a tool throws goes back to the model as that call's error. */
  function tool<Input extends z.ZodObject>(
    name: string,
    description: string,
    inputSchema: Input,
    run: (input: z.output<Input>, patience: AbortSignal) => Promise<string>,
  ): void {
    const annotations = { readOnlyHint: name !== 'submit' && name !== 'next_brief', destructiveHint: false };
    server.registerTool(
      name,
      { description, annotations, inputSchema: inputSchema as z.ZodObject },
      async (input): Promise<CallToolResult> => ({
        content: [
          { type: 'text', text: await run(input as z.output<Input>, AbortSignal.timeout(PATIENCE_MS)) },
        ],
      }),
    );
  }

  async function verdict(place: agent.Place, patience: AbortSignal): Promise<string> {
    return agent.verdictText(place.number, await agent.verdictOf(connection, place, patience));
  }

  tool('list_studies', 'The studies that take proposals: id, status and name.', z.object({}), async () =>
    agent.studyLines(await agent.openStudies(connection)),
  );
  tool(
    'next_brief',
    'Take the brief for the next candidate of a study.',
    Study,
    async ({ study }, patience) => {
      const answer = await agent.nextBrief(connection, study, patience);
      return answer.state === 'open' ? agent.briefText(connection, study, answer, STEPS) : answer.message;
    },
  );
  tool(
    'list_files',
    "List the parent's files with their sizes in bytes.",
    Candidate.extend(ListQuery.shape),
    (input) => agent.listFiles(connection, placeOf(input), input.folder),
  );
  tool('search_files', "Find lines in the parent's files.", Candidate.extend(SearchQuery.shape), (input) =>
    agent.searchFiles(connection, placeOf(input), input.text),
  );
  tool(
    'read_file',
    "Read one of the parent's files.",
    Candidate.extend(ReadQuery.shape),
    ({ path, from, lines, ...input }) => agent.readFile(connection, placeOf(input), { path, from, lines }),
  );
  tool(
    'parent_patch',
    "The patch that brings a clean checkout of the study's commit to the parent; empty when they are the same.",
    Candidate,
    async (input) => (await agent.parentPatch(connection, placeOf(input))).toString(),
  );
  tool(
    'submit',
    'Hand back one change, as a diff or as whole files, and wait for its verdict.',
    Candidate.extend(Submission.shape),
    async ({ hypothesis, diff, files, ...input }, patience) => {
      await agent.submit(connection, placeOf(input), { hypothesis, diff, files });
      return verdict(placeOf(input), patience);
    },
  );
  tool('verdict', 'Wait for the verdict on a candidate that was submitted.', Candidate, (input, patience) =>
    verdict(placeOf(input), patience),
  );
  return server;
}

/** Serves until the client closes stdin. It can do only what its token may do through the API. */
export function mcp(): Promise<number> {
  return withConnection(async (connection) => {
    const ended = once(process.stdin, 'end');
    const server = serveStdio(() => serverFor(connection));
    await Promise.race([ended, untilInterrupted]);
    await server.close();
    return 0;
  });
}
