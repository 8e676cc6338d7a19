import { expect, test } from 'vitest';
import { sumStudy } from '#testing/study';
import { workshop } from '#testing/worker';

test('the end names a parameter that is best at an end of its range, if it matters', async () => {
  const shop = await workshop();
  await shop.worker();
  const parameters = ['DEPTH', 'IDLE'].map((name) => ({ file: 'src/p.py', name, min: 1, max: 3 }));
  const edgeNotes = async (formula) => {
    const run = `awk '/DEPTH/ { print "total:", ${formula} }' src/p.py`;
    const study = { proposer: { kind: 'parameters', parameters }, evaluators: [{ kind: 'command', run }] };
    const files = { 'src/p.py': 'DEPTH = 3\nIDLE = 1\n' };
    const id = await shop.study(sumStudy([], { ...study, stop: { candidates: 8 } }, files).spec);
    const { notes } = await shop.reaches(id, { status: 'finished' });
    return notes.filter(({ kind }) => kind === 'edge').map(({ message }) => message);
  };
  expect(await edgeNotes('$3')).toEqual([
    'The best trial has `DEPTH` at its min of 1. A wider range may gain more.',
  ]);
  expect(await edgeNotes('($3 - 2) ^ 2')).toEqual([]);
});
