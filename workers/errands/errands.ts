import { ERRANDS, type ErrandKind } from '#core/views/errand';
import type { Say } from '#store/errands';
import { accessTo } from '../access';
import type { Tools } from '../tools';
import { listSource } from '../workspace/snapshot';
import { draft } from './draft';
import { listExamples, openExample } from './examples';
import { archive, carry, diffTrees, drift, pushBranch, series } from './export';
import { listHeadings } from './headings';
import { listModels } from './models';
import { editParent, listParent, readParent, searchParent } from './parent';
import { rehearse } from './rehearse';
import { listHunks, listTexts, revise } from './review';
import { spoil } from './spoil';
import { tryEvaluator } from './try';

export async function runErrand(
  tools: Tools,
  kind: ErrandKind,
  input: unknown,
  signal: AbortSignal,
  say: Say,
): Promise<object> {
  switch (kind) {
    case 'examples':
      return listExamples(tools.examplesFolder);
    case 'example':
      return openExample(tools, ERRANDS.example.input.parse(input).name);
    case 'models':
      return listModels(tools);
    case 'files': {
      const source = ERRANDS.files.input.parse(input);
      return listSource(source, await accessTo(source, tools, signal));
    }
    case 'try':
      return tryEvaluator(tools, ERRANDS.try.input.parse(input), signal);
    case 'listParent':
      return listParent(tools, ERRANDS.listParent.input.parse(input));
    case 'readParent':
      return readParent(tools, ERRANDS.readParent.input.parse(input));
    case 'searchParent':
      return searchParent(tools, ERRANDS.searchParent.input.parse(input));
    case 'editParent':
      return editParent(tools, ERRANDS.editParent.input.parse(input));
    case 'draft':
      return draft(tools, ERRANDS.draft.input.parse(input), signal, say);
    case 'rehearse':
      return rehearse(tools, ERRANDS.rehearse.input.parse(input), signal, say);
    case 'spoil':
      return spoil(tools, ERRANDS.spoil.input.parse(input), signal, say);
    case 'hunks':
      return listHunks(tools, ERRANDS.hunks.input.parse(input));
    case 'texts':
      return listTexts(tools, ERRANDS.texts.input.parse(input));
    case 'revise':
      return revise(tools, ERRANDS.revise.input.parse(input));
    case 'headings':
      return listHeadings(tools, ERRANDS.headings.input.parse(input), signal);
    case 'series':
      return series(tools, ERRANDS.series.input.parse(input));
    case 'archive':
      return archive(tools, ERRANDS.archive.input.parse(input));
    case 'pushBranch':
      return pushBranch(tools, ERRANDS.pushBranch.input.parse(input), signal);
    case 'drift':
      return drift(tools, ERRANDS.drift.input.parse(input), signal);
    case 'carry':
      return carry(tools, ERRANDS.carry.input.parse(input));
    case 'diff':
      return diffTrees(tools, ERRANDS.diff.input.parse(input));
  }
}
