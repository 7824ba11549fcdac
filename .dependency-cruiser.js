// The layout of src/core. A folder imports only itself and the folders listed before it; docs/architecture.md says
// what each holds.
const LAYOUT = {
  shared: ['catalogue', 'contracts', 'support', 'readers', 'redaction'],
  platform: ['store', 'net', 'settings', 'external', 'jobs', 'rates', 'callbacks'],
  scanner: [
    'places',
    'secrets',
    'mobile',
    'intel',
    'fixes',
    'engine',
    'dns',
    'protocols',
    'web',
    'retest',
    'templates',
    'technologies',
    'known-flaws',
    'analysis',
    'steps',
  ],
  access: ['accounts', 'projects', 'teams', 'sso'],
  results: [
    'findings',
    'traffic',
    'scans',
    'formats',
    'har',
    'site-tree',
    'imports',
    'reports',
    'ci',
    'workers',
  ],
  features: [
    'content',
    'outbox',
    'assets',
    'warnings',
    'monitoring',
    'connector',
    'statistics',
    'integrations',
    'compliance',
    'schedules',
    'feeds',
    'projects',
    'backup',
    'retention',
    'operations',
    'admin',
    'demo',
  ],
  api: [],
};

const anyOf = (names) => `(?:${names.join('|')})`;
const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

function inOrder(parent, folders) {
  return folders.map((folder, index) =>
    rule(
      'layers',
      'What must flow the other way goes through a listener or an interface.',
      { path: `^${parent}/${folder}/` },
      { path: `^${parent}/[^/]+/`, pathNot: `^${parent}/${anyOf(folders.slice(0, index + 1))}/` },
    ),
  );
}

const BROWSER_SAFE = '^src/core/shared/(?:catalogue|contracts)/';
const STEPS = '^src/core/scanner/steps';
const packages = (...names) => `^node_modules/(?:@types/)?${anyOf(names)}/`;

export default {
  forbidden: [
    ...inOrder('src/core', Object.keys(LAYOUT)),
    ...Object.entries(LAYOUT).flatMap(([layer, folders]) => inOrder(`src/core/${layer}`, folders)),
    rule('file-cycle', 'Types count too.', { path: '^src/' }, { circular: true }),
    {
      ...rule('folder-cycle', 'Move what both need.', { path: '^src/' }, { circular: true }),
      scope: 'folder',
    },
    rule(
      'step-imports-step',
      'Steps share code through the folders beside them, and data through observations and leads.',
      { path: `${STEPS}/([^/]+)/` },
      { path: `${STEPS}/`, pathNot: `${STEPS}/$1/` },
    ),
    rule(
      'step-bypasses-gate',
      'A step reaches targets through the gate and the store through its unit.',
      { path: '^src/core/scanner/(?:steps|web|templates|protocols|dns|technologies|known-flaws)/' },
      {
        path: [
          packages('undici'),
          '^(?:node:)?(?:net|https?|http2|dgram|dns)(?:/|$)',
          '^src/core/platform/store/',
        ],
      },
    ),
    rule(
      'core-imports-interface',
      'The core knows nothing of the interfaces built on it.',
      { path: '^src/core/' },
      { path: ['^src/(?:cli|server|web)/', packages('commander', 'ink[^/]*', 'react[^/]*', 'fastify')] },
    ),
    rule(
      'impure-contract',
      'The catalogue and the contracts stay pure, so that a browser can import them.',
      { path: BROWSER_SAFE },
      { pathNot: [BROWSER_SAFE, packages('zod')] },
    ),
  ],
  options: {
    // It cannot load this version of TypeScript. Its swc reads no JSX, so Biome guards the imports of src/web.
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
};
