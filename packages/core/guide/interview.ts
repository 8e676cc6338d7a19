import { Refusal } from '../errors';
import type { Question } from '../views/guide';

export const QUESTIONS = {
  template: 'What kind of goal is it?',
  run: 'Which command measures it?',
  metric: 'Which of its metrics counts?',
  direction: 'Which way is better?',
  floors: 'Which other metrics must not fall? A space apart',
  edit: 'Which paths may change? Globs, a space apart',
  check: 'Which command must keep passing?',
  setup: 'Which command installs what it needs?',
  build: 'Which command builds it?',
  bundle: 'Which file or folder does the build write?',
  config: 'Which file holds the settings?',
  parameters: 'Which settings may vary, and how far? NAME=MIN..MAX, a space apart',
  prompt: 'Which file is the prompt?',
  skill: "Which folder holds the skill's SKILL.md?",
  agent: 'Which agent uses the skill? One of these, or a command that works on the folder $BELAY_CASE',
  request: 'What is the agent asked to do in each case?',
  dataset: 'Which dataset holds the examples?',
  task: 'Which command answers queries? It reads lines of {"id", "input"} and prints lines of {"id", "output"}, where the output lists the results, best first',
  model: 'Which model is the prompt for?',
  scorer: 'How is an answer scored? One of these, or a command',
  weights: 'Which metrics does the scorer print? Just score, or several as NAME=WEIGHT, a space apart',
  criteria: 'Which yes/no questions does a good answer pass? One a line',
  judge: 'Which model judges the answers?',
  venv: 'A Python virtual environment to use, by its absolute path',
  data: 'A folder of data that runs may read, by its absolute path',
  proposer: "Who proposes changes? One of these, or a model's name",
};
export type QuestionId = keyof typeof QUESTIONS;

const MOST_OPTIONS = 20;

/** What a draft rests on. Every choice that a template makes passes through here, so a person can overrule it. */
export class Interview {
  readonly questions: Question[] = [];
  readonly found: string[] = [];

  constructor(private readonly answers: Record<string, string>) {}

  /** With no answer and nothing `assumed`, the question is open and gives ''. To assume '' makes it optional. */
  ask(id: QuestionId, assumed?: string, options: string[] = []): string {
    const given = this.answers[id];
    const answer = (given === '' && assumed === undefined ? undefined : given) ?? assumed ?? null;
    this.questions.push({ id, text: QUESTIONS[id], options: options.slice(0, MOST_OPTIONS), answer });
    return answer ?? '';
  }

  /** Like `ask`, where only the options will do. */
  choose<Option extends string>(
    id: QuestionId,
    assumed: Option | undefined,
    options: Option[],
  ): Option | undefined {
    const answer = this.ask(id, assumed, options);
    const option = options.find((each) => each === answer);
    if (this.isOpen(id) || option) return option;
    throw new Refusal(`The answer for ${id} must be one of ${options.join(', ')}, not "${answer}".`);
  }

  /** Like `ask`, assuming the only option if there is just one. */
  pick(id: QuestionId, options: string[]): string {
    return this.ask(id, options.length === 1 ? options[0] : undefined, options);
  }

  isOpen(id?: QuestionId): boolean {
    return this.questions.some((question) => question.answer === null && (!id || question.id === id));
  }
}
