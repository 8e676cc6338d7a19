import bytes from 'bytes';
import ms, { type StringValue } from 'ms';
import * as z from 'zod';

/** Timers overflow at about 24.8 days. */
export const LONGEST_MS = 24 * 86_400_000;

/** A bare number means seconds. */
export function toMs(duration: string | number): number {
  if (typeof duration === 'number' || /^[\d.]+$/.test(duration)) return Number(duration) * 1000;
  const parts = duration.match(/[\d.]+\s*[^\d.]+|[^\d.]+|[\d.]+/g) ?? [];
  return parts.reduce((sum, part) => sum + (/[a-z]/i.test(part) ? ms(part.trim() as StringValue) : NaN), 0);
}

export function toBytes(size: string): number {
  const parts = /^([\d.]+)\s*([kmgt])i?b?$/i.exec(size.trim());
  return (parts && bytes.parse(`${parts[1]}${parts[2]}b`)) ?? NaN;
}

export const Duration = z
  .union([z.string(), z.number()])
  .refine((value) => toMs(value) > 0 && toMs(value) <= LONGEST_MS, {
    error: 'expected a duration such as 30s, 5m or 1h30m, of at most 24 days',
  });

export const Size = z.string().refine((value) => toBytes(value) > 0, {
  error: 'expected a size such as 512MB or 4GB',
});
