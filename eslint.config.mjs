import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const PURE = ['model', 'plan', 'route', 'guards', 'agents', 'run'];
const FOLDERS = [...PURE, 'repo', 'actions', 'editor', 'cli', 'hook'];

/** What each folder may import. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  'src/model': [],
  'src/plan': ['model'],
  'src/route': ['model'],
  'src/guards': ['model'],
  'src/agents': ['model'],
  'src/run': PURE,
  'src/repo': ['model'],
  'src/actions': [...PURE, 'repo'],
  'src/editor': [...PURE, 'actions'],
  'src/cli': [...PURE, 'actions'],
  'src/hook': ['model', 'guards', 'agents', 'repo'],
  webview: ['model'],
};

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const name = folder.replace('src/', '');
  const barred = FOLDERS.filter((other) => other !== name && !allowed.includes(other));
  const patterns = [
    { regex: `^(\\.\\./)+(src/)?(${barred.join('|')})/`, message: `${folder} may not import that folder.` },
  ];
  if (name !== 'editor') patterns.push({ regex: '^vscode$', message: 'Only src/editor knows the editor.' });
  if (name !== 'repo' && name !== 'hook') {
    patterns.push({
      regex: '^(node:)?(fs|child_process|net|http|https)(/|$)|^execa$',
      message: 'Disk, git and processes belong in src/repo.',
    });
  }
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
});

export default tseslint.config(
  { ignores: ['dist', '.vscode-test', 'test/.output', 'test/samples', 'test/fixtures'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['src/**/*.ts', 'webview/**/*.{ts,tsx}'],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  { files: ['webview/**'], extends: [reactHooks.configs.flat.recommended] },
  // Tests are not type-checked, and some run only on request.
  { files: ['test/**'], languageOptions: { globals: globals.browser }, rules: { 'no-undef': 'error' } },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  ...layers,
);
