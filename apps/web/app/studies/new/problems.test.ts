import { expect, test } from 'vitest';
import { inFormWords } from '../../../ui/form/wording';
import { problemsIn } from './problems';
import { PROMPT_STUDY, withModel, withPrompt } from './prompt-study';

const said = (draft) => problemsIn(draft).map(inFormWords);

test("an unfinished prompt study says what it lacks, in the form's own labels", () => {
  expect(said(PROMPT_STUDY)).toEqual([
    'Choose a dataset: an evaluator runs on its items.',
    'Write or paste the prompt.',
    'Proposer › Model is missing.',
    'Evaluator 1 › Task › Model is missing.',
  ]);
});

test('a pasted study file that points at files beside it is told where to load each', () => {
  const draft = withModel(withPrompt(PROMPT_STUDY, 'Sort {{text}}'), 'small');
  expect(said({ ...draft, program: 'program.md', dataset: { file: 'a.csv', expected: 'team' } })).toEqual([
    expect.stringMatching(/^Load program.md into Program/),
    expect.stringMatching(/^Upload a.csv under Dataset/),
  ]);
  expect(said({ ...draft, dataset: { name: 'tickets' } })).toEqual([]);
});
