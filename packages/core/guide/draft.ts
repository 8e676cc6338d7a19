import { Refusal } from '../errors';
import { head } from '../format';
import { shellPath } from '../shell';
import type { CheckSpec } from '../study/evaluator';
import { explainIssues } from '../study/issues';
import { PresetName } from '../study/preset';
import type { ProposerSpec } from '../study/proposer';
import { StudySpec } from '../study/study';
import { editableBy } from '../tree/editable';
import type { Draft, DraftRequest } from '../views/guide';
import { filesNamedIn, sourceGlobs } from './editable';
import { Interview, QUESTIONS } from './interview';
import type { Plan, Setting } from './plan';
import { refuseIrreversible, refuseUnmeasurable } from './refusals';
import { installedAgent, type Repository } from './repository';
import { recogniseStack } from './stacks/recognise';
import { TEMPLATE_NAMES, TEMPLATES, templateFor } from './templates';

/** What a model adds to a draft. A person's own answers go before its. */
export type Advice = { answers: Record<string, string>; add: Record<string, string>; criteria: CheckSpec[] };

export type Surroundings = Pick<Setting, 'repository' | 'datasets'>;

const NO_ADVICE: Advice = { answers: {}, add: {}, criteria: [] };
const NAME_LENGTH = 60;

function askProposer({ interview, repository }: Setting, { model }: DraftRequest): ProposerSpec {
  const assumed = model?.model ?? installedAgent(repository) ?? 'external';
  const answer = interview.ask('proposer', assumed, [...PresetName.options, 'external']);
  if (answer === 'external') return { kind: 'external' };
  const preset = PresetName.safeParse(answer).data;
  if (preset) return { kind: 'command', preset };
  return {
    kind: 'model',
    ...(answer === model?.model ? model : { model: answer, endpoint: model?.endpoint }),
  };
}

function askEditable({ interview, repository, stack }: Setting, plan: Plan, check: string): string[] {
  const commands = [check, plan.evaluator.kind === 'command' ? plan.evaluator.run : ''];
  const scripts = Object.entries(stack.scripts ?? {}).filter(([script]) =>
    commands.some((each) => each.includes(script)),
  );
  const globs =
    plan.edit ?? sourceGlobs(repository, stack.extensions, [...commands, ...scripts.map(([, body]) => body)]);
  // An open question may yet decide these.
  const assumed = globs.join(' ') || (interview.isOpen() ? '' : undefined);
  const answer = interview.ask('edit', assumed);
  const edit = answer === assumed ? globs.filter(Boolean) : (answer.match(/\S+/g) ?? []);
  // An adapter is given the editable program by name, and does the measuring itself.
  for (const file of plan.add ? [] : filesNamedIn(repository, commands).filter(editableBy(edit)))
    interview.found.push(
      `${file} is editable and also does the measuring, so read what candidates do to it.`,
    );
  return edit;
}

function inVenv(venv: string, run: string): string {
  // uv would take the project's own environment in place of this one.
  return venv
    ? `export PATH=${shellPath(venv)}/bin:"$PATH"; ${run.replaceAll(/\buv run (python )?/g, 'python ')}`
    : run;
}

function assemble(setting: Setting, request: DraftRequest, plan: Plan, add: Advice['add']): StudySpec {
  const { interview, stack } = setting;
  const { goal, repo, ref, credentials } = request;
  const check = interview.ask('check', plan.check ?? stack.test ?? '');
  const edit = askEditable(setting, plan, check);
  const venv = stack.name === 'Python' ? interview.ask('venv', '') : '';
  const setup = interview.ask('setup', venv ? '' : (plan.setup ?? stack.setup ?? ''));
  const readOnly = [venv, interview.ask('data', plan.data ?? '')].filter(Boolean);
  const { evaluator, objective, limits, dataset, newFiles } = plan;
  const own = { ...plan.add, ...add };
  const text = [goal, plan.program].filter(Boolean).join('\n\n');
  if (!check && plan.check === undefined)
    interview.found.push('No tests guard this study, so a change that breaks the code may be kept.');
  return {
    name: head(goal.replace(/\s+/g, ' '), NAME_LENGTH) || undefined,
    target: {
      repo,
      ref,
      credentials,
      edit,
      newFiles,
      setup: setup || undefined,
      add: Object.keys(own).length > 0 ? own : undefined,
    },
    program: text ? { text } : undefined,
    proposer: plan.proposer ?? askProposer(setting, request),
    evaluators: [
      evaluator.kind === 'command' ? { ...evaluator, run: inVenv(venv, evaluator.run) } : evaluator,
    ],
    checks: check ? [{ run: inVenv(venv, check) }] : undefined,
    sandbox: readOnly.length > 0 ? { readOnly } : undefined,
    ...{ objective, limits, dataset },
  };
}

function planFor(setting: Setting, { criteria }: Advice, hasModel: boolean): Plan | null {
  const { goal, repository, interview } = setting;
  if (criteria.length > 0)
    return {
      evaluator: { kind: 'checks', checks: criteria },
      objective: { metric: 'passed', goal: 'maximize' },
    };
  const name = interview.choose('template', templateFor(goal, repository), TEMPLATE_NAMES);
  // A model may still find criteria for it.
  if (!name && !hasModel) refuseUnmeasurable(goal);
  if (!name) return null;
  interview.found.push(`The study measures ${TEMPLATES[name].about}.`);
  return TEMPLATES[name].plan(setting);
}

function checked(study: StudySpec, { paths }: Repository): StudySpec {
  const { data, error } = StudySpec.safeParse(study);
  if (error) {
    const problems = explainIssues(StudySpec, study, error).map(({ message }) => message);
    throw new Refusal(`These answers make no study. ${problems.join(' ')}`);
  }
  const { edit, newFiles } = data.target;
  if (!newFiles && !paths.some(editableBy(edit)))
    throw new Refusal(`No file matches the editable paths (${edit.join(' ')}).`);
  return data;
}

/** Drafts a study, or says what it must know first. Throws a Refusal for a goal that no study can serve. */
export function draftStudy(
  request: DraftRequest,
  { repository, datasets }: Surroundings,
  advice = NO_ADVICE,
): Draft {
  const { goal, answers = {}, model } = request;
  refuseIrreversible(goal);
  // A model's questions go by their own text.
  const unknown = Object.keys(answers).find((id) => !Object.hasOwn(QUESTIONS, id));
  if (unknown !== undefined && !model)
    throw new Refusal(`There is no question "${unknown}". There are: ${Object.keys(QUESTIONS).join(', ')}.`);

  const interview = new Interview({ ...advice.answers, ...answers });
  const stack = recogniseStack(repository, goal);
  if (stack.name) interview.found.push(`This is a ${stack.name} project.`);
  const setting: Setting = { goal, repository, datasets, stack, interview };
  const plan = planFor(setting, advice, model !== undefined);
  const study = plan && assemble(setting, request, plan, advice.add);
  const { found, questions } = interview;
  return { found, questions, study: study && !interview.isOpen() ? checked(study, repository) : null };
}
