import js from '@eslint/js';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** Each of these is pure, and may import those before it. */
const CORE = ['history', 'rules', 'state', 'scheduler', 'text'];
const BASICS = ['model', 'plan', 'route', 'guards', 'agents'];
const PURE = [...BASICS, ...CORE];
const FOLDERS = [...PURE, 'io', 'actions', 'editor', 'cli', 'hook'];

/** What each folder may import. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  'src/model': [],
  'src/plan': ['model'],
  'src/route': ['model'],
  'src/guards': ['model'],
  'src/agents': ['model'],
  ...Object.fromEntries(CORE.map((name) => [`src/${name}`, PURE])),
  'src/io': ['model'],
  'src/actions': [...PURE, 'io'],
  'src/editor': [...PURE, 'actions'],
  'src/cli': [...PURE, 'actions'],
  'src/hook': ['model', 'guards', 'agents', 'io'],
  webview: ['model'],
};

/** The modules of `src/io` that the editor and the command line may use without going through an action. */
const IO_FOR_FRONT_ENDS = [
  'files',
  'paths',
  'workspace',
  'process/argv-file',
  'process/platform',
  'store/compile-cache',
  'store/install-runtime',
  'store/trust',
  'store/watch',
];

const layers = Object.entries(MAY_IMPORT).map(([folder, allowed]) => {
  const name = folder.replace('src/', '');
  const barred = FOLDERS.filter((other) => other !== name && !allowed.includes(other));
  const except = name === 'editor' || name === 'cli' ? `(?!io/(${IO_FOR_FRONT_ENDS.join('|')})$)` : '';
  const patterns = [
    {
      regex: `^(\\.\\./)+(src/)?${except}(${barred.join('|')})/`,
      message: `${folder} may not import that folder.`,
    },
  ];
  if (name !== 'editor') patterns.push({ regex: '^vscode$', message: 'Only src/editor knows the editor.' });
  if (name !== 'io' && name !== 'hook') {
    patterns.push({
      regex: '^(node:)?(fs|child_process|net|http|https)(/|$)|^execa$',
      message: 'Disk, git and processes belong in src/io.',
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
  {
    files: ['test/**', 'tools/**', 'demo/**'],
    languageOptions: { globals: globals.browser },
    rules: { 'no-undef': 'error' },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  ...layers,
);
