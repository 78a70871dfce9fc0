/** Draws the crane, and works it from the arrow keys. */
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateBox } from '@babylonjs/core/Meshes/Builders/boxBuilder.js';
import { CreateCylinder } from '@babylonjs/core/Meshes/Builders/cylinderBuilder.js';
import { TransformNode } from '@babylonjs/core/Meshes/transformNode.js';
import { along, cosine, sine } from '../../../scenes/maths.js';
import { CORAL, CREAM, GOLD, IRON } from '../../../scenes/palette.js';
import type { Triple } from '../../../scenes/types.js';
import type { Instance } from '../../instance-batch.js';
import { createBatch } from '../../props.js';
import type { SceneView } from '../../scene-view.js';
import { holdArrowKeys } from '../arrow-keys.js';
import { DRUM, FOOT, SHEAVE, type Crane } from './crane.js';

const HEEL: Triple = [0.45, 0.4, 0];
const GANTRY: Triple = [-0.75, 2, 0];
const BAYS = 9;

function bar(from: Triple, to: Triple, radius: number, color: string): Instance {
  const [a, b] = [from, to].map((end) => Vector3.FromArray(end));
  return {
    center: Vector3.Center(a, b),
    axis: b.subtract(a),
    width: 2 * radius,
    color: Color3.FromHexString(color),
  };
}

const aside = (point: Triple, z: number): Triple => along(point, [0, 0, z]);
const axle = (center: Triple, from: number, to: number, radius: number, color: string): Instance =>
  bar(aside(center, from), aside(center, to), radius, color);

/** A lattice of four chords, which is deepest in its middle and narrows to the sheave. */
function boom(): Instance[] {
  const span = along(SHEAVE.center, HEEL, -1);
  const up = along([0, 0, 0], [-span[1], span[0], 0], 1 / Math.hypot(...span));
  const corner = (bay: number, k: number): Triple => {
    const t = bay / BAYS;
    const depth = 0.15 * Math.min(1, 0.15 + 4.5 * Math.min(t, 1 - t));
    return aside(
      along(along(HEEL, span, t), up, k % 4 < 2 ? depth : -depth),
      ((k + 1) % 4 < 2 ? 1 : -1) * (0.27 - 0.13 * t),
    );
  };
  return Array.from({ length: 4 * BAYS }, (_, i) => {
    const [bay, k] = [i >> 2, i & 3];
    const chord = bar(corner(bay, k), corner(bay + 1, k), 0.026, GOLD);
    const brace = bar(corner(bay, k + (bay % 2)), corner(bay + 1, k + 1 - (bay % 2)), 0.014, GOLD);
    return bay < BAYS - 1 ? [chord, brace] : [chord];
  }).flat();
}

function frame(): Instance[] {
  const sides = [-1, 1].flatMap((side) => [
    bar([0.2, 0.35, 0.4 * side], aside(GANTRY, 0.3 * side), 0.03, GOLD),
    bar([-1, 0.35, 0.4 * side], aside(GANTRY, 0.3 * side), 0.03, GOLD),
    bar(aside(GANTRY, 0.3 * side), aside(SHEAVE.center, 0.15 * side), 0.011, IRON),
    bar(aside(DRUM.center, 0.33 * side), [DRUM.center[0], 0.35, 0.33 * side], 0.04, IRON),
  ]);
  const turntable = [bar([0, 0, 0], [0, 0.1, 0], 0.62, IRON), bar([0, 0.1, 0], [0, 0.22, 0], 0.45, GOLD)];
  const axles = [axle(GANTRY, -0.36, 0.36, 0.04, IRON), axle(HEEL, -0.36, 0.36, 0.05, IRON)];
  return [...boom(), ...sides, ...turntable, ...axles];
}

/** A spool about the z axis, with studs that show it turn. */
function spool(core: number, cheek: number, half: number, coreColor: string): Instance[] {
  const studs = [0, 72, 144, 216, 288].map((degrees) =>
    [-1, 1].map((side) =>
      axle(
        along([0, 0, 0], [cosine(degrees), sine(degrees), 0], 0.66 * cheek),
        side * half,
        side * (half + 0.036),
        0.14 * cheek,
        CREAM,
      ),
    ),
  );
  const cheeks = [-1, 1].map((side) => axle([0, 0, 0], side * half, side * (half + 0.03), cheek, CORAL));
  return [
    axle([0, 0, 0], -half, half, core, coreColor),
    axle([0, 0, 0], -half - 0.12, half + 0.12, 0.05, IRON),
    ...cheeks,
    ...studs.flat(),
  ];
}

export function showCrane(sceneView: SceneView, crane: Crane): void {
  const { scene, shadows, materialCache, billow, stage, playground } = sceneView;
  const root = new TransformNode('crane', scene);
  root.position.fromArray(FOOT);
  const part = (bars: Instance[], at: Triple): TransformNode => {
    const batch = createBatch(sceneView, CreateCylinder('crane', { height: 1, tessellation: 28 }, scene));
    batch.place(bars);
    shadows.addShadowCaster(Object.assign(batch.mesh, { parent: root, position: Vector3.FromArray(at) }));
    return batch.mesh;
  };
  const block = ([width, height, depth]: Triple, at: Triple, color: string): void => {
    const mesh = CreateBox('crane', { width, height, depth }, scene);
    const material = materialCache.get({ color, glossy: true });
    shadows.addShadowCaster(Object.assign(mesh, { parent: root, position: Vector3.FromArray(at), material }));
  };
  part(frame(), [0, 0, 0]);
  block([1.75, 0.14, 0.95], [-0.28, 0.29, 0], CORAL);
  block([0.32, 0.5, 0.95], [-0.99, 0.61, 0], IRON);
  const sheave = part(spool(SHEAVE.radius, SHEAVE.cheek, SHEAVE.width / 2, IRON), SHEAVE.center);
  const drum = part(spool(DRUM.radius + 0.04, 0.33, 0.22, '#dcb97c'), DRUM.center);

  const axis = holdArrowKeys(sceneView);
  let time = 0;
  let wasHeld = false;
  sceneView.onFrame(() => {
    // While it is paused, the page may still step the simulation by hand.
    const stepped = -time + (time = stage.simulation.time);
    const seconds = billow.paused ? stepped : Math.min(0.1, scene.getEngine().getDeltaTime() / 1000);
    const [lower, turn] = [axis('ArrowDown', 'ArrowUp'), axis('ArrowRight', 'ArrowLeft')];
    if (lower || turn || wasHeld) {
      crane.automatic = false;
      const { hoist, slew } = crane;
      hoist.aim(hoist.value + (lower ? lower * hoist.topSpeed : 0));
      slew.aim(slew.value + (turn ? turn * slew.topSpeed : 0));
      wasHeld = lower !== 0 || turn !== 0;
      if (!wasHeld) playground.refresh();
    }
    if (seconds > 0) crane.run(seconds);
    root.rotation.y = (-crane.heading * Math.PI) / 180;
    sheave.rotation.z = -crane.hoist.value / SHEAVE.radius;
    drum.rotation.z = -crane.hoist.value / SHEAVE.radius;
  });
}
