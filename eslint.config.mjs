import js from '@eslint/js';
import { builtinModules } from 'node:module';
import tseslint from 'typescript-eslint';

/** The layers, from the files to the answers. Each may import only those before it, so no cycle joins two. */
const analysis = ['model', 'talend', 'sql', 'java', 'naming', 'definitions', 'components', 'lineage'];
const layers = [
  ...analysis,
  'workspace',
  'protocol',
  'openlineage',
  'checks',
  'views',
  'transport',
  'runs',
  'kit',
  'api',
];
const forFronts = ['model', 'protocol', 'api'];
/** The command line also starts the other two. */
const fronts = { lsp: forFronts, mcp: forFronts, cli: [...forFronts, 'lsp', 'mcp'] };

function serverRules(folder, allowed) {
  const forbidden = [...layers, ...Object.keys(fronts), 'client'].filter(
    (other) => ![folder, ...allowed].includes(other),
  );
  const isPure = analysis.includes(folder);
  const patterns = [
    { regex: `^(\\.\\./)+(${forbidden.join('|')})/`, message: `${folder}/ may import only ${allowed.join(', ')}.` },
    { regex: '^vscode$', message: 'Only the client knows VS Code.' },
  ];
  if (isPure) {
    patterns.push({
      regex: `^(node:|vscode-|chokidar|(${builtinModules.join('|')})$)`,
      message: 'Analysis knows no disk, network or protocol.',
    });
  }
  return {
    files: [`server/src/${folder}/**`],
    rules: {
      'no-restricted-imports': ['error', { patterns }],
      'no-restricted-globals': ['error', ...(isPure ? ['Date', 'fetch', 'process', 'console', 'performance'] : [])],
    },
  };
}

const clientImports = {
  regex: 'server/src/(?!(model|protocol|transport)/)',
  message: 'The client draws and asks. It imports only model, protocol and transport.',
};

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
    languageOptions: { globals: { module: 'readonly', require: 'readonly', process: 'readonly' } },
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  { files: ['test/**'], rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  layers.map((layer, at) => serverRules(layer, layers.slice(0, at))),
  Object.entries(fronts).map(([front, allowed]) => serverRules(front, allowed)),
  { files: ['client/src/**'], rules: { 'no-restricted-imports': ['error', { patterns: [clientImports] }] } },
);
