import { Matrix, Quaternion, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { expect, test } from 'vitest';
import { box, createSimulation } from '../../src/index.js';
import { stage, WEIGHTLESS } from './stage.js';

const mesh = box({ size: [1, 1, 1], points: [3, 3, 3] });

function hatOnJelly() {
  const view = stage(WEIGHTLESS);
  const hat = new TransformNode('hat', view.scene);
  hat.position.set(0.1, 0.7, 0);
  return { ...view, hat, jelly: view.simulation.addSoftBody({ mesh }) };
}

test.each([
  ['no parent', undefined, [1, 2, 3]],
  ['a mirrored parent', [2, 2, -2], [1, 1, 1]],
  ['a mirror of its own', [2, 2, 2], [-1, 1, 1]],
])('a node with %s moves rigidly with the surface', (_, parentScale, scale) => {
  const { billow, scene, frames, hat, jelly } = hatOnJelly();
  const parent = new TransformNode('parent', scene);
  parent.scaling.fromArray(parentScale ?? [1, 1, 1]);
  parent.rotation.set(0.3, 0.2, 0.1);
  hat.parent = parentScale ? parent : null;
  hat.scaling.fromArray(scale);
  hat.rotation.set(0.5, 1, 0);
  const before = hat.computeWorldMatrix(true).clone();
  const expectAt = (wanted: Matrix) =>
    hat.computeWorldMatrix(true).m.forEach((entry, i) => expect(entry).toBeCloseTo(wanted.m[i], 3));
  billow.attachNode(hat, jelly);
  expectAt(before);
  const turn = Quaternion.FromEulerAngles(1, 2, 0.5);
  jelly.teleport([3, 2, 1], turn.asArray());
  parent.position.x = 7;
  frames();
  expectAt(before.multiply(Matrix.Compose(Vector3.One(), turn, new Vector3(3, 2, 1))));
});

test('a node stays behind after the undo, waits for a restored body, and does not take the body with it', () => {
  const { billow, simulation, frames, hat, jelly } = hatOnJelly();
  const heightAfter = (y: number) => {
    jelly.teleport([0, y, 0]);
    frames();
    return hat.position.y;
  };
  const undo = billow.attachNode(hat, jelly);
  const bytes = simulation.snapshot();
  jelly.remove();
  frames();
  simulation.restore(bytes);
  expect(heightAfter(1)).toBeCloseTo(1.7, 4);
  undo();
  expect(heightAfter(2)).toBeCloseTo(1.7, 4);
  billow.attachNode(hat, jelly);
  hat.dispose();
  frames();
  expect(jelly.alive).toBe(true);
});

test('a restore puts a node back on the body that it rode', () => {
  const { billow, simulation, frames, hat, jelly } = hatOnJelly();
  const other = simulation.addSoftBody({ mesh, position: [5, 0, 0] });
  const undo = billow.attachNode(hat, jelly);
  const bytes = simulation.snapshot();
  undo();
  hat.position.x += 5;
  billow.attachNode(hat, other);
  simulation.restore(bytes);
  frames();
  expect(hat.position.x).toBeCloseTo(0.1, 4);
});

test('attachNode refuses what is not of this scene, and leaves the node alone', () => {
  const { billow, hat, jelly } = hatOnJelly();
  expect(() => billow.attachNode({} as any, jelly)).toThrow(/attachNode: node/);
  expect(() => billow.attachNode(hat, createSimulation().addSoftBody({ mesh }))).toThrow(/attachNode: body/);
  jelly.remove();
  expect(() => billow.attachNode(hat, jelly)).toThrow(/removed/);
  expect(hat.position.asArray()).toEqual([0.1, 0.7, 0]);
});
