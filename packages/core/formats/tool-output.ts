// Metrics from the reports of test runners, benchmark harnesses and coverage tools, as they print them.
import { mean, sum } from 'simple-statistics';
import * as z from 'zod';
import type { Metrics } from '../study/objective';
import { TERMINAL_ESCAPE } from './metrics';

export const Report = z.enum(['tests', 'benchmarks', 'coverage']);
export type Report = z.infer<typeof Report>;

const LONGEST_LINE = 1000;

/** One line for each suite, whose counts add up. A line without a count stands for one test. */
const PASSED = [
  /^\s*--- PASS: /, // go test -v
  /^test result: \w+\. (\d+) passed/, // cargo
  /^(?:=+ )?(?:\d+ \w+, )*(\d+) passed.* in [\d.]+s/, // pytest
  /^\s*Tests:?\s+(?:\d+ \w+(?:,| \|) )*(\d+) passed/, // Jest, Vitest
  /^\s*(\d+) (?:passing|tests? passed)\b/, // Mocha, AVA
  /^[#ℹ] pass +(\d+)$/, // node --test, tape
  /^\s*Passed: +(\d+)$/, // uvu
];

/** Where every test fails, these runners print no count of those that passed. */
const FAILED = [
  /^\s*--- FAIL: /, // go test -v
  /^(?:=+ )?\d+ failed.* in [\d.]+s/, // pytest
  /^\s*Tests:?\s+\d+ failed/, // Jest, Vitest
];

const COVERAGE = [
  /^TOTAL(?: +\d+)+ +([\d.]+)%$/, // coverage.py
  /^total:\s+\(statements\)\s+([\d.]+)%/, // go tool cover
  /^All files *\| *([\d.]+)/, // Istanbul, c8
  /^[#ℹ] all files *\| *([\d.]+)/, // node --test
  /^([\d.]+)% coverage, /, // tarpaulin
];

const NANOSECONDS: Record<string, number> = { ps: 1e-3, ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9 };

/** An amount and its unit of time. Without a unit, the amount is a rate per second. */
const TIMINGS = [
  /^Benchmark\S*\s+\d+\s+([\d.]+) (ns)\/op/, // go test -bench
  /\bbench: +([\d,.]+) (ns)\/iter/, // cargo bench
  /\btime: +\[[\d.]+ \S+ ([\d.]+) (\S+) [\d.]+ \S+\]/, // Criterion
  /^\s*Time \(mean ± σ\): +([\d.]+) (\S+)/, // hyperfine
  / x ([\d,.]+) ops\/sec/, // Benchmark.js
  /^\s*· .*? {2,}([\d,.]+) {2,}[\d,.]+ /, // vitest bench
];

function numberIn(digits: string): number {
  return Number(digits.replaceAll(',', ''));
}

/** Each line's match of the first pattern that it fits. */
function matchesIn(lines: string[], patterns: RegExp[]): RegExpExecArray[] {
  return lines.flatMap((line) => {
    const match = patterns.find((pattern) => pattern.test(line))?.exec(line);
    return match ? [match] : [];
  });
}

/** pytest-benchmark names the unit in each table's heading. The first column counts. */
function* tabledTimings(lines: string[]): Generator<number> {
  let unit: string | undefined;
  for (const line of lines) {
    unit = line.trim() ? (/^Name \(time in (\w+)\)/.exec(line)?.[1] ?? unit) : undefined;
    const amount = /^test\S*(?: \S+)*? {2,}([\d,.]+)/.exec(line)?.[1];
    if (unit && amount) yield numberIn(amount) * (NANOSECONDS[unit] ?? NaN);
  }
}

function benchmarksIn(lines: string[]): Metrics {
  const timings = matchesIn(lines, TIMINGS)
    .map(([, amount = '', unit]) =>
      unit ? numberIn(amount) * (NANOSECONDS[unit] ?? NaN) : 1e9 / numberIn(amount),
    )
    .concat([...tabledTimings(lines)]);
  if (timings.length === 0) return {};
  // The geometric mean weighs a 10% gain alike in a quick benchmark and a slow one.
  return { ns_per_op: Math.exp(mean(timings.map(Math.log))), benchmarks: timings.length };
}

/** A report that is absent gives no metric, and never a zero. */
export function readToolOutput(report: Report, output: string): Metrics {
  const lines = output
    .replace(TERMINAL_ESCAPE, '')
    .split(/\r?\n|\r/)
    .filter((line) => line.length <= LONGEST_LINE);
  if (report === 'benchmarks') return benchmarksIn(lines);
  if (report === 'coverage') {
    const total = matchesIn(lines, COVERAGE).at(-1)?.[1];
    return total ? { coverage: Number(total) } : {};
  }
  const counts = matchesIn(lines, PASSED).map(([, amount = '1']) => Number(amount));
  return counts.length > 0 || matchesIn(lines, FAILED).length > 0 ? { passed: sum(counts) } : {};
}
