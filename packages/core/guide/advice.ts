// What a model is asked when it helps with a draft, and how its reply is read.
import * as z from 'zod';
import { Refusal } from '../errors';
import { head, some, tail } from '../format';
import { parseJson } from '../json';
import type { Message } from '../models/completion';
import { readReply } from '../models/protocol';
import { Name, ShellCommand, text } from '../study/fields';
import { studyToYaml } from '../study/file';
import type { StudySpec } from '../study/study';
import type { Draft, DraftRequest, Rehearsal } from '../views/guide';
import type { Advice } from './draft';
import { QUESTIONS } from './interview';
import { pathsLike, type Repository } from './repository';
import { TEMPLATE_NAMES, TEMPLATES } from './templates';

const OWN_FOLDER = '.belay/';
const LISTED_FILES = 200;
const REPORTED_LENGTH = 6000;
const README_LENGTH = 2000;

/** These open the network or the machine, or spend money, and a repository's text can sway a model. */
const FOR_PEOPLE = ['setup', 'venv', 'data', 'proposer', 'model', 'judge', 'agent', 'dataset'];
const FOR_MODELS = Object.entries(QUESTIONS).filter(([id]) => !FOR_PEOPLE.includes(id));

const INSTRUCTIONS = `You help to set up a study: a loop that edits a repository, measures it, and keeps the edits that score better.
Settle how the person's goal is measured. Commands run through sh in the repository's root, without a network. They print metrics as lines such as "METRIC ms=12.5"; wall_ms is added.

To read files first, reply with only lines such as "READ: src/main.py". Otherwise reply with one JSON object on one line, of one of these forms.

{"questions": ["…"]} when the goal is unclear. Ask at most three, and none that was answered.
{"refuse": "the reason"} when no command can measure the goal, or when trying a change could not be undone.
{"answers": {"id": "text"}} to fill in or correct the draft. Leave out what is right already. The ids are:
${FOR_MODELS.map(([id, question]) => `- ${id}: ${question}`).join('\n')}
The direction is minimize or maximize. The templates measure:
${TEMPLATE_NAMES.map((name) => `- ${name}: ${TEMPLATES[name].about}`).join('\n')}
{"criteria": [{"name": "…", "run": "a command that exits 0 for yes"}]} when the goal is no number, but a list of yes/no checks.

Where nothing measures the goal, write a benchmark, and name its command as "run". After the JSON, write "FILE: ${OWN_FOLDER}bench.py" (or another name in ${OWN_FOLDER}) and then the whole file in one code block. It must use the repository's code on varied inputs drawn from the integer in $BELAY_SEED, exit non-zero on a wrong result, and take a few seconds. Tests, benchmarks and their data must not be editable.`;

const Reply = z.strictObject({
  refuse: text(1000).optional(),
  questions: z.array(text(500).trim().min(1)).max(3).default([]),
  answers: z.record(z.string(), text(20_000)).default({}),
  criteria: z
    .array(z.strictObject({ name: Name, run: ShellCommand }))
    .max(50)
    .default([]),
});

export type Counsel = { read: string[] } | { refuse: string } | { questions: string[] } | { advice: Advice };

/** For `DraftRequest.failure`: a model keeps nothing between requests, so it is shown its own draft again. */
export function failureReport(study: StudySpec, { failure, log }: Rehearsal, complaint = ''): string {
  const draft = head(studyToYaml({ ...study, program: undefined }), REPORTED_LENGTH);
  return [draft, complaint, failure, tail(log, REPORTED_LENGTH)].filter(Boolean).join('\n');
}

export function openingMessages(
  { goal, answers = {}, failure }: DraftRequest,
  repository: Repository,
  draft: Draft,
): Message[] {
  const [readme] = pathsLike(repository, /^readme(\.\w+)?$/i);
  const parts = [
    `Goal: ${goal}`,
    `Files: ${some(repository.paths, LISTED_FILES)}`,
    readme && `${readme}:\n${head(repository.text(readme), README_LENGTH)}`,
    `The draft so far, null where it lacks an answer: ${JSON.stringify(Object.fromEntries(draft.questions.map(({ id, answer }) => [id, answer])))}`,
    `The person has answered: ${JSON.stringify(answers)}`,
    failure && `The last draft would not do:\n${failure}`,
  ];
  return [
    { role: 'system', content: INSTRUCTIONS },
    { role: 'user', content: parts.filter(Boolean).join('\n\n') },
  ];
}

/** Throws a Refusal, in words for the model, when the reply cannot be used. */
export function readCounsel(reply: string, repository: Repository): Counsel {
  const [lead = '', ...files] = reply.split(/^(?=[#* ]*FILE:)/m);
  const object = /\{.*\}/s.exec(lead)?.[0];
  const paths = new Set(repository.paths);
  const read = readReply(lead, paths).lookups.filter(({ verb }) => verb === 'READ');
  if (!object && read.length > 0) return { read: read.map(({ subject }) => subject) };

  const { data, error } = Reply.safeParse(parseJson(object ?? ''));
  if (error)
    throw new Refusal(`The reply holds no JSON object of the forms asked for. ${z.prettifyError(error)}`);
  const { refuse, questions, answers, criteria } = data;
  if (refuse) return { refuse };
  if (questions.length > 0) return { questions };

  const { edits, problems } = readReply(files.join(''), paths, new Set());
  if (problems[0]) throw new Refusal(`A file cannot be read: ${problems[0]}.`);
  const add = edits.map((edit): [string, string] => {
    if (edit.kind !== 'write' || !edit.path.startsWith(OWN_FOLDER))
      throw new Refusal(`Only whole files in ${OWN_FOLDER} may be written, and ${edit.path} is none.`);
    return [edit.path, `${edit.lines.join('\n')}\n`];
  });
  const allowed = Object.entries(answers).filter(([id]) => FOR_MODELS.some(([known]) => known === id));
  return { advice: { answers: Object.fromEntries(allowed), add: Object.fromEntries(add), criteria } };
}
