import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, relative, resolve } from 'node:path';
import { Refusal } from '#core/errors';
import { figure, some } from '#core/format';
import { failureReport } from '#core/guide/advice';
import { protecting } from '#core/guide/spoil';
import { studyToYaml } from '#core/study/file';
import { scoreName } from '#core/study/objective';
import type { StudyFile, StudySpec } from '#core/study/study';
import { isGitUrl } from '#core/study/target';
import type { Draft, DraftRequest, Question, Rehearsal } from '#core/views/guide';
import { datasetNameOf, readUpload } from '#workers/dataset-file';
import { ApiError, type Client } from '../../web/api/client';
import { resultOf } from '../../web/api/progress';
import { withConnection } from '../connection';
import { sendDataset } from '../files';
import { confirm, enter, hasTerminal, tell, untilInterrupt } from '../terminal';
import { spoilStudy } from './spoil';

type Options = Partial<
  Record<'ref' | 'credentials' | 'template' | 'model' | 'endpoint' | 'dataset' | 'expected', string>
> &
  Partial<Record<'yes' | 'force' | 'spoil', boolean>> & { repo: string; output: string; answer: string[] };

/** The request, whose answers grow as the person gives them. */
type Request = DraftRequest & { answers: Record<string, string> };

const SHOWN_LOG_LINES = 30;

function answerIn(pair: string): [string, string] {
  const [, id, answer = ''] = /^(.+?)=(.*)$/s.exec(pair) ?? [];
  if (!id) throw new Refusal(`"${pair}" is no answer. Write it as ID=TEXT, such as run="node bench.js".`);
  return [id, answer];
}

function inWords({ text, options }: Question): string {
  return options.length > 0 ? `${text} (${options.join(', ')})` : text;
}

/** Drafts again after each answer, since one may settle or raise others. */
async function complete(
  client: Client,
  request: Request,
  asks: boolean,
): Promise<Draft & { study: StudySpec }> {
  let open: Question[] = [];
  for (;;) {
    for (const question of open) request.answers[question.id] = await enter(inWords(question));
    const draft = await resultOf<'draft'>(client.draft.$post({ json: request }, untilInterrupt), tell).catch(
      (error) => {
        // A slip in what was just typed is asked for again.
        if (open.length === 0 || !(error instanceof ApiError) || error.status !== 400) throw error;
        tell(error.message);
      },
    );
    if (!draft) continue;
    if (draft.study) return { ...draft, study: draft.study };
    open = draft.questions.filter(({ answer }) => answer === null);
    if (!asks) {
      const lines = open.map(
        (question) => `  --answer ${JSON.stringify(`${question.id}=…`)}  ${inWords(question)}`,
      );
      throw new Refusal([...draft.found, 'The draft needs more answers:', ...lines].join('\n'));
    }
  }
}

function showRehearsal({ objective }: StudySpec, { score, metrics, failure, log }: Rehearsal): void {
  const printed = Object.entries(metrics).map(([name, value]) => `${name} ${figure(value)}`);
  tell(`\n${log.trimEnd().split('\n').slice(-SHOWN_LOG_LINES).join('\n')}\n`);
  if (printed.length > 0) tell(`Metrics: ${some(printed, 20)}`);
  if (score === null) tell(`The draft does not work: ${failure}.`);
  else tell(`The study will ${objective.goal} ${scoreName(objective)}, which is now ${figure(score)}.`);
}

async function correct(
  request: Request,
  { questions, study }: Draft & { study: StudySpec },
  rehearsal: Rehearsal,
): Promise<void> {
  for (const { id, answer } of questions) tell(`  ${id}=${answer}`);
  const words = await enter(
    `Change an answer as ID=TEXT${request.model ? ', or tell the model what is wrong' : ''}:`,
  );
  const isAnswer = questions.some(({ id }) => words.startsWith(`${id}=`));
  if (isAnswer) Object.assign(request.answers, Object.fromEntries([answerIn(words)]));
  else request.failure = failureReport(study, rehearsal, words);
}

async function settle(client: Client, request: Request, asks: boolean): Promise<StudySpec> {
  for (;;) {
    const draft = await complete(client, request, asks);
    const { study } = draft;
    tell(`\n${draft.found.join('\n')}\n\n${studyToYaml(study)}`);
    const rehearsal = await resultOf<'rehearse'>(
      client.rehearse.$post({ json: study }, untilInterrupt),
      tell,
    );
    showRehearsal(study, rehearsal);
    const { failure } = rehearsal;
    if (!failure && (!asks || (await confirm('Does this measure the right thing?')))) return study;
    if (failure && request.model && !request.failure) request.failure = failureReport(study, rehearsal);
    else if (asks) await correct(request, draft, rehearsal);
    else
      throw new Refusal(
        `Nothing was written. Change the draft with --answer ID=TEXT: ${draft.questions.map(({ id }) => id).join(', ')}.`,
      );
  }
}

/** The study with its local paths as seen from the file. */
function asFile(study: StudySpec, { output, dataset, expected }: Options): StudyFile {
  const fromFile = (path: string): string => relative(dirname(resolve(output)), path) || '.';
  const { repo = '' } = study.target;
  return {
    ...study,
    target: { ...study.target, repo: isGitUrl(repo) ? repo : fromFile(repo) },
    dataset: study.dataset && dataset ? { file: fromFile(dataset), expected } : study.dataset,
  };
}

export async function init(words: string[], options: Options): Promise<number> {
  const { repo, ref, credentials, template, model, endpoint, output, yes, force, dataset, expected } =
    options;
  if (existsSync(output) && !force)
    throw new Refusal(`${output} exists. Name another file with --output, or replace it with --force.`);
  if (!existsSync(dirname(output)))
    throw new Refusal(`There is no folder ${dirname(output)} to write the study in.`);
  const asks = hasTerminal && !yes;
  const request: Request = {
    repo: isGitUrl(repo) ? repo : resolve(repo),
    ref,
    credentials,
    goal: words.join(' ') || (asks && !template ? await enter('What would you like to improve?') : ''),
    answers: { ...(template && { template }), ...Object.fromEntries(options.answer.map(answerIn)) },
    model: model ? { model, endpoint } : undefined,
  };
  const study = await withConnection(async ({ client }) => {
    if (dataset) {
      request.answers.dataset = await datasetNameOf(dataset);
      await sendDataset(client, request.answers.dataset, await readUpload(dataset), { expected });
    }
    const settled = await settle(client, request, asks);
    if (!asks && !yes)
      throw new Refusal('Nothing was written. If this measures the right thing, run it again with --yes.');
    const parts = options.spoil ? await spoilStudy(client, { study: settled }) : [];
    return { ...settled, target: { ...settled.target, ...protecting(settled.target, parts) } };
  });
  await writeFile(output, studyToYaml(asFile(study, options)), { flag: force ? 'w' : 'wx' });
  console.log(`Wrote ${output}. Start the study with: belay run ${output}`);
  return 0;
}
