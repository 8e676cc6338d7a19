import * as z from 'zod';

export const TokenRole = z.enum(['admin', 'reviewer', 'viewer', 'proposer']);
export type TokenRole = z.infer<typeof TokenRole>;

/** Whoever a token stands for. */
export const Holder = z.object({ name: z.string(), role: TokenRole });
export type Holder = z.infer<typeof Holder>;

/** Who may do what. A proposer may not read: studies' logs and outputs hold validation and test items. */
export const RIGHTS = {
  /** All that runs a command, reads a worker's disk, spends money or changes what is stored. */
  manage: ['admin'],
  review: ['admin', 'reviewer'],
  read: ['admin', 'reviewer', 'viewer'],
  propose: ['admin', 'proposer'],
  signIn: TokenRole.options,
} satisfies Record<string, TokenRole[]>;
export type Right = keyof typeof RIGHTS;

export function may(role: TokenRole, right: Right): boolean {
  return RIGHTS[right].some((allowed) => allowed === role);
}
