const CORE = ['model', 'owners', 'formats', 'inventory', 'audit', 'triage', 'sources', 'history', 'measure', 'changes'];

// The table in docs/contributing/architecture.md, enforced.
const LAYERS = {
  model: [],
  owners: ['model'],
  formats: ['model', 'owners'],
  inventory: ['model', 'owners'],
  audit: ['model'],
  triage: ['model', 'audit'],
  tuning: ['model', 'audit', 'triage'],
  reports: ['model'],
  sources: ['model', 'owners', 'formats'],
  history: ['model'],
  git: ['model'],
  measure: ['model', 'triage', 'sources'],
  changes: ['model', 'owners', 'inventory', 'audit', 'triage', 'sources', 'history'],
  log: ['model'],
  http: ['model'],
  config: ['model', 'owners', 'audit', 'sources'],
  auth: ['model', 'sources', 'log', 'http', 'config'],
  engine: [...CORE, 'tuning', 'git', 'config', 'auth'],
  alerting: [...CORE, 'log', 'config', 'engine'],
};

const rule = (name, from, to) => ({ name, severity: 'error', from, to });

const config = {
  forbidden: [
    rule('no-cycles', {}, { circular: true }),
    rule('resolvable', {}, { couldNotResolve: true }),
    ...Object.entries(LAYERS).map(([layer, allowed]) =>
      rule(
        `lib-${layer}`,
        { path: `^lib/${layer}/` },
        { path: '^lib/', pathNot: `^lib/(${[layer, ...allowed].join('|')})/` },
      ),
    ),
    rule('every-layer-is-listed', { path: '^lib/', pathNot: `^lib/(${Object.keys(LAYERS).join('|')})/` }, {}),
    rule(
      'lib-stands-alone',
      { path: '^lib/' },
      { path: '^(app|cli|components|server)/|node_modules/(react|react-dom|next)/' },
    ),
    rule('the-server-knows-no-command', { path: '^server/' }, { path: '^(cli|components)/' }),
    rule('model-runs-in-a-browser', { path: '^lib/model/' }, { dependencyTypes: ['core'] }),
    rule(
      'the-middle-does-no-io',
      { path: '^lib/(owners|formats|inventory|audit|triage|tuning|reports)/' },
      { dependencyTypes: ['core'], pathNot: 'crypto$' },
    ),
    // Only `dependencies` are shown to `npm audit --omit=dev`, and listed in the tarball.
    rule(
      'no-dev-dependencies',
      {},
      { dependencyTypes: ['npm-dev'], dependencyTypesNot: ['type-only'], pathNot: '/@types/' },
    ),
    rule('one-kubernetes-client', { pathNot: '^lib/sources/cluster/' }, { path: 'node_modules/@kubernetes/' }),
    rule(
      'one-database',
      { pathNot: '^lib/history/' },
      { path: 'node_modules/@photostructure/sqlite/', dependencyTypesNot: ['type-only'] },
    ),
    rule(
      'screens-know-only-the-model',
      { path: '^components/' },
      { path: '^(app|cli|lib|server)/', pathNot: '^lib/model/' },
    ),
    rule('the-kit-knows-no-screen', { path: '^components/ui/' }, { path: '^components/', pathNot: '^components/ui/' }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.ts$' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};

export default config;
