import { expect, test } from 'vitest';
import { pricesIn, withPrice } from './models';

const FREE = { input: 0, output: 0 };
const DRAFT = {
  target: { files: { model: 'a file' } },
  proposer: { kind: 'command', preset: 'codex', model: 'agent', sandbox: { model: { model: 'large' } } },
  evaluators: [{ task: { model: 'small', price: FREE }, scorers: [{ kind: 'judge', model: 'small' }] }],
};

test('a model counts as priced only once every place that names it has the price', () => {
  expect([...pricesIn(DRAFT)]).toEqual([
    ['large', undefined],
    ['small', undefined],
  ]);
  const priced = withPrice(DRAFT, 'small', FREE);
  expect(pricesIn(priced).get('small')).toEqual(FREE);
  expect(priced).toMatchObject({ target: DRAFT.target, evaluators: [{ scorers: [{ price: FREE }] }] });
  expect(priced.proposer).toEqual(DRAFT.proposer);
});
