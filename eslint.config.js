/** Lint rules: typed source, imports that go one way, and arithmetic that every engine rounds alike. */
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import tseslint from 'typescript-eslint';

/** Each layer may import only those before it. */
const LAYERS = ['components', 'kernels', 'systems', 'src', 'scenes', 'playground'];

const BITECS_ADAPTER = 'components/storage/bitecs-adapter.ts';

/** ECMAScript leaves the last bits of these to the engine. */
const INEXACT = `sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh
  exp expm1 log log1p log2 log10 pow cbrt hypot random`.split(/\s+/);
const DETERMINISM = 'This differs between engines, and a simulation must not.';

const noBabylon = {
  regex: '^@babylonjs/|(^|/)babylon/',
  message: 'Only src/babylon, playground and tests import Babylon.',
};
const noThree = {
  regex: '^three($|/)|(^|/)three/',
  message: 'Only src/three, src/react and tests import three.js.',
};
const noRapier = {
  regex: '^@dimforge/',
  message: 'A game may use any build of Rapier, so src/rapier declares what it calls.',
};
const noBarrel = {
  regex: '^@babylonjs/(core|materials|loaders)(/index(\\.js)?|/Legacy/.*)?$',
  message: 'Import a deep path: the barrel bundles to 7 MB.',
};
const publicOnly = {
  regex: '^(\\.\\./)+(components/|kernels/|systems/|src/(?!index\\.js$))',
  message: 'Scenes are written on the public headless API, src/index.js.',
};

const noBitecsInternals = {
  regex: '^bitecs$',
  importNames: ['$internal', 'InternalWorld', 'createEntityIndex', 'EntityIndex', 'getId', 'getVersion'],
  message: `Only ${BITECS_ADAPTER} uses bitECS's internals and its entity index.`,
};

function upwards(layer) {
  const later = [...LAYERS.slice(LAYERS.indexOf(layer) + 1), 'tests', 'bench', 'scripts'];
  return { regex: `^(\\.\\./)+(${later.join('|')})/`, message: `Imports go one way: ${LAYERS.join(' ← ')}.` };
}

function forbid(folder, ...patterns) {
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default defineConfig(
  globalIgnores([
    'dist',
    'dist-api',
    'dist-playground',
    'kernels/generated',
    'test-results',
    'playwright-report',
  ]),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    rules: {
      eqeqeq: 'error',
      'max-lines': ['error', 300],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['**/*.ts'],
    ignores: ['tests/**'],
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
    },
  },
  // Tests hand the API wrong types on purpose.
  { files: ['tests/**'], rules: { '@typescript-eslint/no-explicit-any': 'off' } },

  ...['components', 'kernels', 'systems', 'src'].map((layer) =>
    forbid(layer, upwards(layer), noBabylon, noThree, noBitecsInternals),
  ),
  { ...forbid('components', upwards('components'), noBabylon), files: [BITECS_ADAPTER] },
  forbid('scenes', upwards('scenes'), noBabylon, noThree, publicOnly),
  forbid('src/babylon', upwards('src'), noBarrel, noThree, noBitecsInternals),
  forbid('src/rapier', upwards('src'), noBabylon, noThree, noRapier, noBitecsInternals),
  forbid('src/{three,react}', upwards('src'), noBabylon, noBitecsInternals),
  forbid('playground', upwards('playground'), noBarrel),
  {
    ...forbid('bench', noBabylon),
    ignores: ['bench/against/{parade,parade-three,crowd,characters}.ts', 'bench/measures/events.ts'],
  },
  forbid('tests', noBarrel),

  {
    files: ['{components,kernels,systems,src}/**'],
    ignores: ['src/{babylon,render,three}/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...INEXACT.map((property) => ({ object: 'Math', property, message: DETERMINISM })),
      ],
      'no-restricted-syntax': ['error', { selector: '[operator=/^\\*\\*=?$/]', message: DETERMINISM }],
    },
  },
);
