import js from '@eslint/js';
import { builtinModules } from 'node:module';
import tseslint from 'typescript-eslint';

const basics = ['talend'];
const belowFrontEnds = [
  ...basics,
  'naming',
  'components',
  'lineage',
  'graph',
  'report',
  'workspace',
  'openlineage',
  'transport',
  'catalog',
  'runs',
  'kit',
];
/** Each layer of the server, with the layers that it may import. All may import `model`. */
const layers = {
  model: [],
  talend: [],
  java: basics,
  sql: [],
  naming: [...basics, 'java', 'sql'],
  components: [...basics, 'java', 'sql', 'naming'],
  lineage: [...basics, 'java', 'sql', 'naming', 'components'],
  graph: [...basics, 'components', 'lineage'],
  report: [...basics, 'components', 'lineage', 'graph', 'workspace'],
  workspace: [...basics, 'java', 'sql', 'naming', 'components', 'lineage'],
  openlineage: [...basics, 'naming', 'components', 'lineage', 'graph', 'workspace'],
  runs: [...basics, 'components', 'lineage', 'workspace', 'openlineage', 'transport'],
  kit: [...basics, 'components', 'lineage', 'workspace', 'openlineage', 'runs'],
  transport: ['workspace', 'openlineage'],
  catalog: [...basics, 'naming', 'lineage', 'workspace', 'openlineage', 'transport'],
  lsp: belowFrontEnds,
  cli: [...belowFrontEnds, 'lsp'],
};
const pureLayers = ['model', ...basics, 'java', 'sql', 'naming', 'components', 'lineage', 'graph'];

function layerRules(layer, allowed) {
  const forbidden = Object.keys(layers).filter((other) => ![layer, 'model', ...allowed].includes(other));
  const isPure = pureLayers.includes(layer);
  const patterns = [
    { regex: `^(\\.\\./)+(${forbidden.join('|')}|client)/`, message: 'Imports point against the flow of data only.' },
    { regex: '^vscode$', message: 'Only the client knows VS Code.' },
  ];
  if (isPure) {
    patterns.push({
      regex: `^(node:|vscode-|chokidar|(${builtinModules.join('|')})$)`,
      message: 'Analysis knows no disk, network or protocol.',
    });
  }
  return {
    files: [`server/src/${layer}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': ['error', ...(isPure ? ['Date', 'fetch', 'process', 'console', 'performance'] : [])],
    },
  };
}

export default tseslint.config(
  { ignores: ['dist', 'out', '.vscode-test'] },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    files: ['client/src/**/*.ts', 'server/src/**/*.ts', 'scripts/**/*.ts'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/consistent-type-imports': 'error',
      eqeqeq: 'error',
    },
  },
  {
    files: ['**/*.cjs'],
    languageOptions: { globals: { require: 'readonly', process: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  Object.entries(layers).map(([layer, allowed]) => layerRules(layer, allowed)),
);
