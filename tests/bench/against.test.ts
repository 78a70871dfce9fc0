/** `--against`: its scenes, and its answer to a commit that does not exist. */
import { expect, test } from 'vitest';
import { resolveCommit } from '../../bench/against/build.js';
import { raceScene } from '../../bench/against/scenes.js';
import * as library from '../../src/index.js';

test.each(['no-such-commit', '', '--all'])('"%s" is refused by name', (revision) => {
  expect(() => resolveCommit(revision)).toThrow(`"${revision}" is not a commit`);
});

test('a workload has the same substeps whatever the default of a build is', () => {
  const createSimulation = (options) => library.createSimulation({ substeps: 3, ...options });
  const scene = raceScene('jelly', library);
  expect(scene.start({ ...library, createSimulation }).settings.substeps).toBe(
    scene.start(library).settings.substeps,
  );
});

test('the asleep scene starts with every body asleep', () => {
  expect(raceScene('asleep', library).start(library).stats).toMatchObject({ bodies: 100, awakeBodies: 0 });
});
