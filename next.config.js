/** @type {import('next').NextConfig} */
const config = {
  output: 'standalone',
  outputFileTracingRoot: import.meta.dirname,
  // No image is optimised, and sharp's binaries would tie the package to one platform.
  images: { unoptimized: true },
  outputFileTracingExcludes: { '*': ['node_modules/sharp/**', 'node_modules/@img/**'] },
  // server/dispatch.ts compresses every response.
  compress: false,
  poweredByHeader: false,
  agentRules: false,
  // `npm test` runs tsc; a user waiting for `npm start` should not pay for it.
  typescript: { ignoreBuildErrors: true },
  experimental: {
    // Loading every route would compete with the first sync, and most are never called.
    preloadEntriesOnStart: false,
  },
};

export default config;
