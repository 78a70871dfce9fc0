/** The playground's tools and settings in its own scenes, under brisk gestures and slow ones. */
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import { expect, test } from 'vitest';
import { modelScene } from '../../playground/extras/model.js';
import { squishScene } from '../../playground/extras/squish.js';
import { scenes } from '../../scenes/index.js';
import { square } from '../../scenes/meshes.js';
import { along, largestGap, mean } from '../support/sheets.js';
import { visit } from './visitor.js';

const centre = (body) => [0, 1, 2].map((axis) => mean(along(body.positions(), axis)));
const beside = ([x, y, z]: number[], right: number, up: number) => [x + right, y + up, z];
function sizeOf(body) {
  const { min, max } = body.drawnBounds();
  return [max.x - min.x, max.y - min.y, max.z - min.z];
}

/** Opens a scene with only one of its bodies. */
function visitBody(scene: string, name: string, tool?: Parameters<typeof visit>[1]) {
  const visitor = visit(scenes[scene], tool);
  const body = visitor.stage.body(name);
  for (const other of visitor.stage.simulation.bodies) if (other !== body) other.remove();
  return { ...visitor, body };
}

test.each([
  ['sheet', 1],
  ['sheet', 0.7],
  ['sheet', 0.2],
  ['sheet', 0.03],
  ['flag', 1],
  ['flag', 0.7],
  ['flag', 0.2],
])('the tetrahedron slides off the %s in a drag of %f s, and stays where it is left', (name, seconds) => {
  const { stage, body, frames, mouse, spotOf, tears } = visitBody('showcase', name, 'tetrahedron');
  const held = stage.held!;
  frames(45);
  const [{ x, y, z }, middle] = [held.position, centre(body)];
  const reach = name === 'sheet' ? 2.4 : 1.6;
  const end = [x + reach * (middle[0] - x), y + reach * (middle[1] - y), z];
  let touching = 0;
  mouse.down(spotOf(held.position));
  mouse.move(spotOf(end), seconds, () => (touching += Number(held.impulse.x !== 0)));
  frames(25, () => (touching += Number(held.impulse.x !== 0)));
  mouse.up();
  frames(15);
  expect(touching).toBeGreaterThan(2);
  expect(tears).toEqual([]);
  expect(Math.abs(held.position.x - end[0])).toBeLessThan(0.2);
});

test('the showcase’s jelly is squashed by a press, and is whole after that and a throw', () => {
  const { stage, body, page, sceneView, frames, mouse, spotOf } = visitBody('showcase', 'jelly');
  frames(100);
  mouse.down(spotOf(beside(centre(body), 0, 0.15)));
  let nearest = Infinity;
  frames(40, () => {
    const [{ x, y, z }, middle] = [stage.held!.position, centre(body)];
    nearest = Math.min(nearest, Math.hypot(x - middle[0], y - middle[1], z - middle[2]));
  });
  mouse.up();
  // The sphere's radius and half of the jelly's side are 0.445 m together.
  expect(nearest).toBeLessThan(0.41);
  stage.held!.teleport([3, 3, 0]);
  page.change('tool', 'grab');
  sceneView.sync();
  mouse.down(spotOf(centre(body)));
  expect(body.pinned().length).toBeGreaterThan(0);
  mouse.move(spotOf(beside(centre(body), 1, 1)), 0.15);
  mouse.up();
  frames(110);
  expect(body.pieces()).toHaveLength(1);
  expect(Math.max(...sizeOf(body))).toBeLessThan(0.45 * Math.sqrt(3));
});

test('a jelly that is dragged down by its top squashes where it stands', () => {
  const { body, frames, mouse, spotOf } = visitBody('jelly', 'jelly');
  frames(120);
  const before = centre(body);
  mouse.down(spotOf(beside(before, 0, 0.28)));
  const [held] = body.pinned();
  const height = body.positions()[3 * held + 1];
  mouse.move(spotOf(beside(before, 0, -0.8)), 0.4);
  frames(15);
  expect(body.positions()[3 * held + 1]).toBeLessThan(0.65 * height);
  expect(Math.abs(centre(body)[2] - before[2])).toBeLessThan(0.15);
});

test.each([0.2, 3])('a stroke of %f s cuts a jelly in two', (seconds) => {
  const { body, frames, mouse, spotOf } = visitBody('jelly', 'jelly', 'cut');
  frames(120);
  mouse.down(spotOf(beside(centre(body), 0.13, 0.7)));
  mouse.move(spotOf(beside(centre(body), -0.06, -0.9)), seconds);
  mouse.up();
  expect([body.pieces().length, body.settings.tearing]).toEqual([2, false]);
});

test.each([
  ['yard', 0, 0.8],
  ['lantern', 1, 1.5],
])('the camp’s %s stays on its ropes, however far the pointer goes', (_, index, reach) => {
  const { stage, frames, mouse, spotOf } = visit(scenes.camp);
  const weight = stage.simulation.colliders.filter(({ settings }) => settings.mass)[index];
  const { x, y, z } = weight.position;
  let farthest = 0;
  const measure = () => {
    const now = weight.position;
    farthest = Math.max(farthest, Math.hypot(now.x - x, now.y - y, now.z - z));
  };
  mouse.down(spotOf([x, y, z]));
  for (const to of [
    [x - 2, y + 1, z],
    [x, y - 3, z],
  ]) {
    mouse.move(spotOf(to), 0.3, measure);
    frames(15, measure);
  }
  expect(farthest).toBeGreaterThan(0.3);
  expect(farthest).toBeLessThan(reach);
});

test.each([1 / 60, 0.2])('a short stroke of %f s cuts any rope of the camp', (seconds) => {
  const { sceneView, page, mouse, spotOf } = visit(scenes.camp, 'cut');
  // What has been cut must not pull the next rope away.
  page.paused = true;
  for (const { name, body } of sceneView.bodies.filter((entry) => entry.body.kind === 'rope')) {
    const [at, positions] = [3 * (body.particleCount >> 2), body.positions()];
    const [a, b] = [at, at + 3].map((first) => spotOf(Array.from(positions.subarray(first, first + 3))));
    const scale = 8 / Math.hypot(a.x - b.x, a.y - b.y);
    const [from, to] = [scale, -scale].map((side) => ({
      x: (a.x + b.x) / 2 + side * (a.y - b.y),
      y: (a.y + b.y) / 2 + side * (b.x - a.x),
    }));
    mouse.down(from);
    mouse.move(to, seconds);
    mouse.up();
    expect(body.pieces().length, name).toBeGreaterThan(1);
  }
});

test.each([
  ['camp', 'tent', 132, [200, 60], 40],
  ['pinned2', 'cloth', 1025, [60, -200], 240],
])('in %s, the %s goes back to its shape after a yank', (scene, name, particle, [right, down], wait) => {
  const { stage, frames, mouse, spotOf } = visit(scenes[scene]);
  const body = stage.body(name);
  for (const other of stage.simulation.bodies) if (other !== body && other.kind === 'cloth') other.remove();
  frames(wait);
  const before = body.positions().slice();
  const { x, y } = spotOf(Array.from(before.subarray(3 * particle, 3 * particle + 3)));
  mouse.down({ x, y });
  mouse.move({ x: x + right, y: y + down }, 0.25);
  mouse.move({ x: x - right / 2, y: y - 30 }, 0.25);
  frames(8);
  mouse.up();
  frames(100);
  expect(largestGap(body.positions(), before)).toBeLessThan(0.08);
});

test.each(['weave', 'fabrics', 'audio'])('the labels of %s are clear of the toolbar', (name) => {
  const { stage, spotOf } = visit(scenes[name]);
  for (const { at } of stage.labels) expect(spotOf(at).y).toBeLessThan(720 - 72 - 20);
});

test('a balloon bears a pull, and a cut leaves a rag', () => {
  const { body, page, sceneView, frames, mouse, spotOf, tears } = visitBody('balloon', 'balloon1');
  frames(20);
  const middle = centre(body);
  mouse.down(spotOf(middle));
  mouse.move(spotOf(beside(middle, -0.6, 0.6)), 0.4);
  expect(centre(body)[0]).toBeLessThan(middle[0] - 0.2);
  mouse.move(spotOf(middle), 0.4);
  mouse.up();
  expect(tears).toEqual([]);
  page.change('tool', 'cut');
  sceneView.sync();
  mouse.down(spotOf(beside(middle, -0.5, 0)));
  mouse.move(spotOf(middle), 0.15);
  mouse.up();
  frames(60);
  expect(Math.max(...sizeOf(body))).toBeLessThan(0.35);
});

test('the view follows the squish jelly', () => {
  const { stage, frames, spotOf } = visit(squishScene);
  stage.body('jelly').teleport([-5, 0.26, 0]);
  frames(40);
  expect(spotOf(centre(stage.body('jelly'))).x).toBeGreaterThan(200);
});

test('a level model hangs as cloth by one edge, with no complaint', () => {
  const { positions, indices } = square(2, 8);
  const data = Object.assign(new VertexData(), {
    positions: Array.from(positions),
    indices: Array.from(indices),
  });
  const { sceneView, frames, problems } = visit(modelScene, undefined, { data });
  const { body } = sceneView.active!;
  frames(40);
  expect([body.kind, body.pinned().length, problems]).toEqual(['cloth', 8, []]);
  expect(sizeOf(body)[1]).toBeGreaterThan(0.7);
});

test('a model keeps its image and its settings from jelly to cloth and back', () => {
  const { sceneView, settings } = visit(modelScene);
  sceneView.active!.wear({ data: new Uint8ClampedArray(4), width: 1, height: 1 } as ImageData);
  const picture = () => sceneView.active!.mesh.material!.getActiveTextures()[0].getSize().width;
  for (const [key, value] of Object.entries({
    'model.material': 'texture',
    'model.density': 500,
    form: 'cloth',
  }))
    settings.set(key, value);
  expect(Object.fromEntries(settings.changed())).toEqual({ form: 'cloth', 'model.material': 'texture' });
  expect(picture()).toBe(1);
  settings.set('form', 'jelly');
  expect(Object.fromEntries(settings.changed())).toEqual({
    'model.material': 'texture',
    'model.density': '500',
  });
});

test('springs that were switched on and off again are off in the link', () => {
  const { settings } = visit(scenes.flag);
  for (const on of [true, false]) settings.set('flag.bendingSprings', on);
  const link = settings.changed();
  const again = visit(scenes.flag);
  expect(again.settings.apply(link)).toEqual([]);
  expect(again.stage.body('flag').settings.fabric!.bending).toBe(0);
});

test('a refusal names the springs that are too stiff', () => {
  const [message] = visit(scenes.pinned2).settings.apply([['cloth.bending', '100000']]);
  expect(message).toMatch(/lower “bending N\/m” on/);
});

test('a script of gusts is never longer than its period', () => {
  const { settings, stage } = visit(scenes.flag);
  settings.set('gusts', '20_2.5_8_0_0_0_0_0_0');
  expect(() => settings.set('gustPeriod', 5)).toThrow('ends at 22.5 s');
  expect(stage.weather.gusts.script.period).toBe(23);
});
