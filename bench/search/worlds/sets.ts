import type { ItemSpec } from './items';
import type { ScalarSpec } from './scalar';

export type WorldSet = { scalar: ScalarSpec[]; items: ItemSpec[]; firstSeed: number };

const steady: ItemSpec = {
  name: 'steady',
  sizes: { fit: 200, validation: 100, test: 300 },
  margin: [1.4, 3],
  modes: 10,
  jitter: 0,
  ripple: 0.4,
  mix: [35, 25, 15, 25],
  proposalCost: 20,
};

const FIRST: WorldSet = {
  firstSeed: 1,
  scalar: [false, true].flatMap((dry) =>
    [
      { drift: 0, proposalCost: 0.2 },
      { drift: 1.5, proposalCost: 4 },
    ].flatMap((costs) =>
      [0.5, 1, 2].map(
        (gain): ScalarSpec => ({
          name: `G ${gain}, ${dry ? 'drying' : 'lasting'}, drift ${costs.drift}, proposal ${costs.proposalCost}`,
          gain,
          mix: [15, 40, 45],
          dry,
          ...costs,
        }),
      ),
    ),
  ),
  items: [steady, { ...steady, name: 'jittery', jitter: 0.7 }, { ...steady, name: 'trap', traps: 0.5 }],
};

const other: ItemSpec = {
  ...steady,
  margin: [0.8, 2.5],
  modes: 14,
  jitter: 0.3,
  ripple: 0.25,
  mix: [30, 15, 30, 25],
  proposalCost: 10,
};

const harder: ItemSpec = {
  ...steady,
  sizes: { fit: 160, validation: 120, test: 320 },
  margin: [1, 2.8],
  modes: 12,
  jitter: 0.4,
  ripple: 0.3,
  mix: [28, 20, 27, 25],
  proposalCost: 14,
};

const thirty = { fit: 12, validation: 9, test: 9 };

const SECOND: WorldSet = {
  firstSeed: 1,
  scalar: [0.7, 3].flatMap((gain): ScalarSpec[] => {
    const base = { gain, dry: false, drift: 0.5, proposalCost: 1 };
    return [
      { ...base, name: `G ${gain}, outliers, proposal 1`, mix: [20, 30, 50], outliers: true },
      {
        ...base,
        name: `G ${gain}, interacting, proposal 2`,
        mix: [25, 25, 50],
        interacting: true,
        proposalCost: 2,
      },
      {
        ...base,
        name: `G ${gain}, none inert, proposal 8`,
        mix: [20, 0, 80],
        dry: true,
        drift: 1,
        proposalCost: 8,
      },
    ];
  }),
  items: [
    { ...other, name: 'graded', graded: true },
    { ...other, name: 'interacting', tradeoffs: 0.5, traps: 0.2 },
    { ...other, name: '6 items', sizes: { fit: 6, validation: 0, test: 0 }, margin: [-1, 2.5] },
    { ...other, name: '30 items', sizes: thirty },
    { ...harder, name: '30 items, more copies', sizes: thirty },
    {
      name: '30 items, more fixes',
      sizes: thirty,
      margin: [0.9, 2.5],
      modes: 10,
      jitter: 0.44,
      ripple: 0.3,
      mix: [35, 19, 21, 25],
      proposalCost: 15,
    },
    { ...other, name: '3,000 items', sizes: { fit: 1000, validation: 500, test: 1500 } },
  ],
};

const HELD_OUT: WorldSet = {
  firstSeed: 500_001,
  scalar: [0.75, 3.2].flatMap((gain): ScalarSpec[] => [
    {
      name: `G ${gain}, outliers, proposal 1.2`,
      gain,
      mix: [18, 34, 48],
      dry: false,
      drift: 0.4,
      proposalCost: 1.2,
      outliers: true,
    },
    {
      name: `G ${gain}, interacting, proposal 1.5`,
      gain,
      mix: [24, 30, 46],
      dry: false,
      drift: 0.7,
      proposalCost: 1.5,
      interacting: true,
    },
    {
      name: `G ${gain}, few inert, proposal 7`,
      gain,
      mix: [22, 5, 73],
      dry: true,
      drift: 0.9,
      proposalCost: 7,
    },
  ]),
  items: [
    { ...harder, name: 'graded', graded: true },
    { ...harder, name: 'interacting', tradeoffs: 0.4, traps: 0.3 },
    { ...harder, name: '6 items', sizes: { fit: 6, validation: 0, test: 0 }, margin: [-0.8, 2.8] },
    // Drawn at random from the ranges that the other worlds span.
    {
      name: '30 items',
      sizes: thirty,
      margin: [1.2, 2.7],
      modes: 14,
      jitter: 0.18,
      ripple: 0.33,
      mix: [34, 25, 16, 25],
      proposalCost: 11,
    },
    { ...harder, name: '3,000 items', sizes: { fit: 1200, validation: 600, test: 1200 } },
  ],
};

/** The search is tuned on the first two sets. A held-out world that is tuned on moves to the second, and is replaced. */
export const SETS = { first: FIRST, second: SECOND, 'held-out': HELD_OUT };
