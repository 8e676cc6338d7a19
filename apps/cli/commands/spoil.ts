import { readFile, writeFile } from 'node:fs/promises';
import { parseDocument } from 'yaml';
import { count } from '#core/format';
import { partInWords, protecting } from '#core/guide/spoil';
import type { Spoiled, SpoilRequest } from '#core/views/guide';
import type { Client } from '../../web/api/client';
import { resultOf } from '../../web/api/progress';
import { withConnection } from '../connection';
import { loadStudyFile, sendStudyFile } from '../files';
import { tell, untilInterrupt } from '../terminal';

/** Reports on stderr. */
export async function spoilStudy(client: Client, json: SpoilRequest): Promise<Spoiled[]> {
  const { parts, untried } = await resultOf<'spoil'>(client.spoil.$post({ json }, untilInterrupt), tell);
  tell('');
  for (const part of parts)
    tell(`${part.noticed ? 'noticed   ' : 'UNMEASURED'}  ${partInWords(part)}: ${part.reason}`);
  if (untried > 0) tell(`Not tried: ${count(untried, 'smaller part')}.`);
  return parts;
}

export async function spoil(
  file: string,
  options: { parts?: number; protect?: boolean; json?: boolean },
): Promise<number> {
  const { target } = await loadStudyFile(file);
  const parts = await withConnection(async ({ client }) => {
    const study = await sendStudyFile(client, file);
    return spoilStudy(client, { study, parts: options.parts });
  });
  if (options.json) console.log(JSON.stringify(parts, null, 2));
  const unmeasured = parts.filter(({ noticed }) => !noticed).length;
  if (unmeasured === 0) tell('Every loss was noticed.');
  else if (!options.protect)
    tell('The loop may cut what is unmeasured. Add a check for it, or run this with --protect.');
  else {
    const document = parseDocument(await readFile(file, 'utf8'));
    for (const [key, value] of Object.entries(protecting(target, parts)))
      if (value) document.setIn(['target', key], value);
    await writeFile(file, document.toString({ lineWidth: 0 }));
    tell(`Protected ${count(unmeasured, 'part')} in ${file}.`);
  }
  return 0;
}
