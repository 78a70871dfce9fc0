/** A script of gusts is the same in the playground, in its link and in the code that it gives. */
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { readGusts, writeGusts } from '../../scenes/gust-script.js';
import { openScene, scenes } from '../../scenes/index.js';
import { createSimulation } from '../../src/index.js';

const windAt = (winds, point) =>
  ['x', 'y', 'z'].map((axis) => winds.reduce((sum, wind) => sum + wind.velocityAt(point)[axis], 0));

function calmStage() {
  const { stage } = openScene(scenes.gusts);
  stage.weather.set({ speed: 0 });
  for (const body of stage.simulation.bodies) body.remove();
  return stage;
}

test('the copied code blows the same wind as the scene, round after round', () => {
  const stage = calmStage();
  const simulation = createSimulation();
  runInNewContext(stage.weather.gusts.code, { simulation });
  let strongest = 0;
  for (let tick = 0; tick < 30 * 60; tick++) {
    for (const each of [simulation, stage.simulation]) each.step();
    const point = [(tick % 5) - 2, 1, 0];
    const wind = windAt(simulation.winds, point);
    expect(wind).toEqual(windAt(stage.simulation.winds, point));
    if (tick > 15 * 60) strongest = Math.max(strongest, Math.hypot(...wind));
  }
  expect(strongest).toBeGreaterThan(5);
});

test('switching the wind off stops a gust that is blowing', () => {
  const stage = calmStage();
  stage.run(1.75);
  const speed = () => Math.hypot(...windAt(stage.simulation.winds, [-1.9, 1, 0]));
  expect(speed()).toBeGreaterThan(2.5);
  stage.weather.set({ on: false });
  expect(speed()).toBe(0);
});

test('a link holds a script whole, and nothing but numbers', () => {
  const { gusts } = calmStage().weather.gusts.script;
  expect(readGusts(writeGusts(gusts))).toEqual(gusts);
  expect(() => readGusts('1_2_alert(1)_0_0_0_0_0_0')).toThrow(
    'the speed of gust 1 must be a number from 0 to 40',
  );
  expect(() => readGusts('1_2_3_0_0_0_0_0_0*1_2')).toThrow('gust 2 must have 9 numbers');
});
