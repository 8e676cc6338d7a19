import type { Problem } from '#core/study/issues';
import { StudySpec } from '#core/study/study';
import { listIn, problemsOf, recordOf } from '../../../ui/form/slot';
import { PROMPT_FILE, pastedIn } from './prompt-study';

export function lacksDataset(draft: unknown): boolean {
  const { dataset, evaluators } = recordOf(draft);
  return dataset === undefined && listIn(evaluators).some((each) => recordOf(each).kind === 'dataset');
}

/** A pasted study file may point at files beside it, which a browser cannot read. */
function pathsIn(draft: unknown): Problem[] {
  const { program, references, dataset } = recordOf(draft);
  return [
    typeof program === 'string' && {
      path: ['program'],
      message: `Load ${program} into Program: a browser cannot read it by its path.`,
    },
    listIn(references).some((each) => typeof each === 'string') && {
      path: ['references'],
      message: 'Load each reference under References: a browser cannot read them by their paths.',
    },
    'file' in recordOf(dataset) && {
      path: ['dataset'],
      message: `Upload ${recordOf(dataset).file} under Dataset: a browser cannot read it by its path.`,
    },
  ].filter((problem) => problem !== false);
}

/** What the schema refuses in a draft, and what it allows but no study could start with. */
export function problemsIn(draft: unknown): Problem[] {
  const paths = pathsIn(draft);
  return [
    ...paths,
    lacksDataset(draft) && {
      path: ['dataset'],
      message: 'Choose a dataset: an evaluator runs on its items.',
    },
    pastedIn(draft)?.prompt.trim() === '' && {
      path: ['target', 'files', PROMPT_FILE],
      message: 'Write or paste the prompt.',
    },
    ...problemsOf(StudySpec, draft).filter(({ path }) => !paths.some((each) => each.path[0] === path[0])),
  ].filter((problem) => problem !== false);
}
