/** The lifecycle in a game: pausing, removal, disposal and snapshots. */
import { expect, test } from 'vitest';
import { grid } from '../../src/index.js';
import { bodyOf } from '../../src/render/bound-mesh.js';
import { farthest, kit, setParent, stage, worldVertices } from './stage.js';

test('remove() gives a mesh its shape and bounds back at once', () => {
  const { billow, frames, sheet } = stage();
  const mesh = sheet(2);
  const rest = worldVertices(mesh);
  const body = billow.addCloth(mesh);
  frames(10);
  expect(kit.boundsOf(mesh)[1]).toBeLessThan(-0.03);
  body.remove();
  expect(farthest(worldVertices(mesh), rest)).toBe(0);
  expect(kit.boundsOf(mesh)[1]).toBeCloseTo(0, 9);
  expect(bodyOf(mesh)).toBeUndefined();
});

test('a node that is destroyed takes with it what was made from its meshes, and what they show', () => {
  const { billow, simulation, frames, sheet, group } = stage();
  const shown = simulation.addCloth({ mesh: grid({ u: [1, 0, 0], v: [0, 0, 1], points: [3, 3] }) });
  const [root, cloth, floor] = [group(), sheet(2), sheet(1)];
  const handles = [
    billow.addCloth(cloth),
    billow.addCollider(floor, { shape: 'plane' }),
    billow.addAnchor(floor),
    shown,
  ];
  for (const mesh of [cloth, floor, billow.show(shown)]) setParent(mesh, root);
  frames();
  expect(handles.map((handle) => handle.alive)).toEqual([true, true, true, true]);
  kit.destroy(root);
  frames();
  expect(handles.map((handle) => handle.alive)).toEqual([false, false, false, false]);
});

test('a paused scene stands still, and draws manual steps', () => {
  const { billow, simulation, frames, sheet } = stage();
  const mesh = sheet(2);
  billow.addCloth(mesh);
  billow.paused = true;
  frames(5);
  expect(simulation.time).toBe(0);
  for (let tick = 0; tick < 10; tick++) simulation.step();
  frames();
  expect(worldVertices(mesh)[4].y).toBeLessThan(-0.03);
});

test('a snapshot brings a removed body back to its mesh, and takes a newer one off', () => {
  const { billow, simulation, frames, sheet } = stage();
  const mesh = sheet(2);
  const first = billow.addCloth(mesh);
  frames(10);
  const snapshot = simulation.snapshot();
  first.remove();
  billow.addCloth(mesh, { pins: [4] });
  simulation.restore(snapshot);
  frames();
  expect(bodyOf(mesh)?.body).toBe(first);
  expect(worldVertices(mesh)[4].y).toBeLessThan(-0.03);
});

test('a listener may dispose the binding in the middle of a frame', () => {
  const { billow, simulation, frames, sheet } = stage();
  const mesh = sheet(4);
  billow.addCloth(mesh, { tearing: true });
  simulation.on('tear', () => billow.dispose());
  simulation.cut([0.1, -9, -9], [0.1, -9, 9], [0.1, 9, 0]);
  frames(2);
  expect(simulation.alive).toBe(false);
  expect(worldVertices(mesh).length).toBe(25);
  expect(() => billow.addCloth(mesh)).toThrow(/addCloth: this BillowScene is disposed/);
});
