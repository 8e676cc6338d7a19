import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { Refusal } from '#core/errors';
import { head } from '#core/format';
import { openingMessages, readCounsel } from '#core/guide/advice';
import { draftStudy, type Surroundings } from '#core/guide/draft';
import { isTelling } from '#core/guide/repository';
import { priceOf, worstCase } from '#core/models/price';
import type { ModelSpec } from '#core/study/model';
import type { Draft, DraftRequest } from '#core/views/guide';
import { listDatasets } from '#store/datasets/views';
import type { Say } from '#store/errands';
import type { Tools } from '../tools';
import { searchPath } from '../workspace/sandbox/toolchains';
import { openTryout } from './tryout';

const MOST_TELLING_FILES = 1000;
const LARGEST_TELLING_FILE = 1_000_000;
const MOST_TURNS = 5;
const REPLY_TOKENS = 8192;
const MOST_USD = 1;
const FILES_A_TURN = 4;
const SHOWN_FILE_LENGTH = 8000;

function machineHas(name: string): boolean {
  const places = name.startsWith('~/')
    ? [join(homedir(), name.slice(2))]
    : searchPath().map((folder) => join(folder, name));
  return places.some(existsSync);
}

type Consultation = {
  request: DraftRequest;
  surroundings: Surroundings;
  plain: Draft;
  read(path: string): Promise<string | null>;
  signal: AbortSignal;
  say: Say;
};

/** The model may read files first, and is told why a reply cannot be used. No call may take the cost past the cap. */
async function consult({ models }: Tools, model: ModelSpec, consultation: Consultation): Promise<Draft> {
  const { request, surroundings, plain, read, signal, say } = consultation;
  const messages = openingMessages(request, surroundings.repository, plain);
  const { maxTokens = REPLY_TOKENS } = model;
  const price = priceOf(model, (await models.connection(model.endpoint)).baseUrl);
  let spentUsd = 0;
  let problem = 'It kept asking for files.';
  for (let turn = 0; turn < MOST_TURNS; turn++) {
    if (
      spentUsd + (worstCase(price, Buffer.byteLength(JSON.stringify(messages)), maxTokens) ?? 0) >
      MOST_USD
    ) {
      problem = `Asking it could take the cost of this draft past $${MOST_USD}. Name a cheaper model.`;
      break;
    }
    await say(`Asking ${model.model}`);
    const { text, truncated, usd } = await models.chat({
      studyId: null,
      key: '',
      role: 'proposer',
      model: { ...model, maxTokens },
      messages,
      signal,
    });
    spentUsd += usd ?? 0;
    messages.push({ role: 'assistant', content: text });
    let counsel: ReturnType<typeof readCounsel>;
    try {
      if (truncated) throw new Refusal('The reply was cut off.');
      counsel = readCounsel(text, surroundings.repository);
      if ('advice' in counsel) return draftStudy(request, surroundings, counsel.advice);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      problem = error.message;
      messages.push({ role: 'user', content: `${problem} Give the whole reply again, mended.` });
      continue;
    }
    if ('refuse' in counsel)
      throw new Refusal(`${model.model} finds that no study can serve this goal: ${counsel.refuse}`);
    if ('questions' in counsel) {
      const questions = counsel.questions.map((asked) => ({
        id: asked,
        text: asked,
        options: [],
        answer: null,
      }));
      return { found: [], questions, study: null };
    }
    const files = counsel.read
      .slice(0, FILES_A_TURN)
      .map(
        async (path) =>
          `${path}:\n${head((await read(path)) ?? 'There is no such file.', SHOWN_FILE_LENGTH)}`,
      );
    messages.push({ role: 'user', content: (await Promise.all(files)).join('\n\n') });
  }
  return {
    ...plain,
    found: [...plain.found, `${model.model} gave no usable advice, so this draft has none of it. ${problem}`],
  };
}

/** Looks at a repository and drafts a study for the goal. Runs none of the repository's code. */
export async function draft(
  tools: Tools,
  request: DraftRequest,
  signal: AbortSignal,
  say: Say,
): Promise<Draft> {
  const { repo, ref, credentials, model } = request;
  await say(`Reading ${repo}`);
  const { workspace, baseline } = await openTryout(
    tools,
    { target: { repo, ref, credentials, edit: [] }, evaluators: [] },
    { signal, size: 0 },
  );
  const files = await workspace.list(baseline);
  const read = async (path: string): Promise<string | null> => {
    const bytes = await workspace.read(baseline, path);
    return bytes && new TextDecoder().decode(bytes);
  };
  const texts = new Map<string, string | null>();
  const telling = files.filter(({ path, size }) => isTelling(path) && size <= LARGEST_TELLING_FILE);
  const rootFirst = telling.toSorted((a, b) => Number(a.path.includes('/')) - Number(b.path.includes('/')));
  for (const { path } of rootFirst.slice(0, MOST_TELLING_FILES)) texts.set(path, await read(path));

  const surroundings: Surroundings = {
    repository: { paths: files.map(({ path }) => path), text: (path) => texts.get(path) ?? '', machineHas },
    datasets: (await listDatasets(tools.store.db)).map(({ name }) => name),
  };
  const plain = draftStudy(request, surroundings);
  if (!model) return plain;
  await tools.models.checkModel(model, false);
  return consult(tools, model, { request, surroundings, plain, read, signal, say });
}
