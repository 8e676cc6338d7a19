/** V8's flags for a process that stays up. */
export const LEAN_FLAGS = [
  // By default the heap grows to four times what is in use, which a large upload turns into hundreds of megabytes.
  '--heap-growing-percent=30',
  // Optimising Prisma's query compiler takes 45 MB that never come back, and its plans are cached anyway.
  '--no-wasm-dynamic-tiering',
  '--no-wasm-tier-up',
];
