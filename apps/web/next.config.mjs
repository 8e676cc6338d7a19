import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../..', import.meta.url));

const SECURITY_HEADERS = {
  // Next starts a page with inline scripts, and charts are laid out with inline styles.
  'Content-Security-Policy':
    "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  'X-Frame-Options': 'DENY',
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'same-origin',
};

/** @type {import('next').NextConfig} */
export default {
  output: 'standalone',
  outputFileTracingRoot: root,
  turbopack: { root },
  // Bundled, which is smaller and starts sooner than tracing their files.
  transpilePackages: ['pg', '@prisma/client'],
  // `npm test` checks the types; doing so here too would slow the first start.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  poweredByHeader: false,
  // On loopback that only takes time, and anyone further off comes through a proxy, which can do it.
  compress: false,
  // Pages that nobody opens then take no memory.
  experimental: { preloadEntriesOnStart: false },
  headers: () => [
    { source: '/:path*', headers: Object.entries(SECURITY_HEADERS).map(([key, value]) => ({ key, value })) },
  ],
};
