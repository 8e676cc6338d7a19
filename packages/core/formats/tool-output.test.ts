import { expect, it } from 'vitest';
import { readToolOutput } from './tool-output';

it.each([
  ['go', '--- PASS: TestA (0.00s)\n    --- PASS: TestA/b (0.00s)\n--- SKIP: TestC (0.00s)\nPASS', 2],
  ['cargo', 'test result: ok. 3 passed; 0 failed\ntest result: ok. 4 passed; 0 failed; 1 ignored', 7],
  ['pytest', '\u001b[32m===== 1 failed, \u001b[1m12 passed\u001b[0m, 2 skipped in 0.31s =====', 12],
  ['pytest -q', '12 passed in 0.31s', 12],
  ['Jest', 'Test Suites: 2 passed, 2 total\nTests:       1 skipped, 9 passed, 10 total', 9],
  ['Vitest', ' Test Files  2 passed (2)\n      Tests  1 failed | 9 passed (10)', 9],
  ['go, all failing', '--- FAIL: TestA (0.00s)\nFAIL', 0],
  ['pytest, all failing', '===== 3 failed, 1 skipped in 0.31s =====', 0],
  ['Jest, all failing', 'Tests:       3 failed, 3 total', 0],
  ['Vitest, all failing', '      Tests  3 failed (3)', 0],
  ['Mocha', '  14 passing (20ms)\n  1 pending', 14],
  ['node --test', '# tests 6\n# pass 5\n# skipped 1', 5],
  ['uvu', '  Total:     33\n  Passed:    32\n  Skipped:   1', 32],
])('counts the tests that passed under %s, and no skipped one', (_, output, passed) => {
  expect(readToolOutput('tests', output)).toEqual({ passed });
});

it.each([
  ['go', 'BenchmarkA-2  100  10.0 ns/op  8 B/op\nBenchmarkB/x-2 \t 5\t 1000 ns/op'],
  ['cargo', 'test a ... bench:          10.00 ns/iter (+/- 1)\ntest b ... bench:   1,000 ns/iter (+/- 9)'],
  ['Criterion', 'a  time:   [9.0 ns 10.0 ns 11.0 ns]\n  time:   [900 ns 1.0 µs 1.1 µs]'],
  ['Benchmark.js', 'a x 100,000,000 ops/sec ±1% (90 runs sampled)\nb x 1,000,000 ops/sec ±1%'],
  [
    'pytest-benchmark',
    'Name (time in ns)   Median\n-----\ntest_a[x y]   10.0 (1.0)\n-----\n\nName (time in us)  Median\n---\ntest_b    1.0000\n\ntest_c   5',
  ],
])('gives the geometric mean of %s benchmarks in one unit', (_, output) => {
  expect(readToolOutput('benchmarks', output)).toEqual({ ns_per_op: expect.closeTo(100), benchmarks: 2 });
});

it.each([
  'a.py  10  5  50%\nTOTAL   200   25   87.50%',
  'a.go:3:\tA\t50.0%\ntotal:\t\t(statements)\t87.5%',
  'All files |    87.5 |    50 |',
])('reads total coverage from %j', (output) => {
  expect(readToolOutput('coverage', output)).toEqual({ coverage: 87.5 });
});

it('gives no metric, and no zero, where there is no report', () => {
  for (const report of ['tests', 'benchmarks', 'coverage'] as const)
    expect(readToolOutput(report, 'all good\nok')).toEqual({});
});
