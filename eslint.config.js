import next from 'eslint-config-next/core-web-vitals';
import { defineConfig, globalIgnores } from 'eslint/config';
import regexp from 'eslint-plugin-regexp';
import typescript from 'typescript-eslint';

const TESTS = ['**/*.test.ts', 'e2e/**', 'lab/**', 'fixtures/**'];
const KEEP_THE_CONTEXT = 'Use components/context/link, which keeps the context in the URL.';

export default defineConfig(
  globalIgnores(['.next', 'dist', 'test-results', 'playwright-report', 'next-env.d.ts']),
  // React's rules are slow, and have nothing to say of other code.
  { files: ['{app,components}/**/*.{ts,tsx}'], extends: [next] },
  typescript.configs.strict,
  {
    rules: {
      eqeqeq: 'error',
      'no-restricted-syntax': [
        'error',
        {
          selector: 'ImportDeclaration[source.value="zod"] > ImportSpecifier',
          message: "Use `import * as z`, so that the bundle leaves out zod's unused half.",
        },
        {
          selector: 'ImportDeclaration[source.value="vitest"] > ImportSpecifier[imported.name="onTestFinished"]',
          message: 'Use scripts/test-cleanup, which also works in concurrent tests.',
        },
      ],
      '@typescript-eslint/consistent-type-imports': 'error',
      '@typescript-eslint/no-dynamic-delete': 'off',
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: [...TESTS, '*.config.ts'],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { regexp },
    rules: {
      // The text that a pattern meets can be anyone's.
      'regexp/no-super-linear-backtracking': 'error',
      'regexp/no-super-linear-move': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/switch-exhaustiveness-check': 'error',
    },
  },
  {
    files: ['{app,components}/**'],
    ignores: ['components/context/link.tsx'],
    rules: {
      'no-restricted-imports': [
        'error',
        { name: 'next/link', message: KEEP_THE_CONTEXT },
        { name: 'next/navigation', importNames: ['useRouter', 'redirect'], message: KEEP_THE_CONTEXT },
      ],
    },
  },
  { files: TESTS, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
);
