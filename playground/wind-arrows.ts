/** Shows the wind as a horizontal grid of arrows that grow, and go from blue to red, with its speed. */
import { Color3 } from '@babylonjs/core/Maths/math.color.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { CreateLathe } from '@babylonjs/core/Meshes/Builders/latheBuilder.js';
import { BLUE, CORAL, GOLD } from '../scenes/palette.js';
import type { SceneView } from './scene-view.js';
import { createBatch } from './props.js';
import type { Instance } from './instance-batch.js';

const [COLUMNS, ROWS] = [19, 9];
/** The speed at which an arrow is longest and red, in m/s. */
const FULL_SPEED = 5;
/** Radius and height round an arrow. Each corner is doubled, which keeps it sharp. */
const PROFILE = [
  [0, -0.5],
  [0.16, -0.5],
  [0.16, -0.49],
  [0.16, 0.1],
  [0.17, 0.1],
  [0.5, 0.1],
  [0.49, 0.11],
  [0, 0.5],
];

/** Draws the arrows in each frame in which `sceneView.showsWind` is on. */
export function showWind(sceneView: SceneView): void {
  const shape = PROFILE.map(([radius, height]) => new Vector3(radius, height, 0));
  const arrows = createBatch(sceneView, CreateLathe('wind', { shape, tessellation: 8 }, sceneView.scene));
  const [calm, brisk, strong] = [BLUE, GOLD, CORAL].map((hex) => Color3.FromHexString(hex));
  const { center, size } = sceneView.stage.def.view;
  const spacing = (0.85 * size[0]) / COLUMNS;

  function sample(): Instance[] {
    const { winds } = sceneView.stage.simulation;
    return Array.from({ length: COLUMNS * ROWS }, (_, i) => {
      const [column, row] = [(i % COLUMNS) - (COLUMNS - 1) / 2, Math.floor(i / COLUMNS) - (ROWS - 1) / 2];
      const point = new Vector3(center[0] + column * spacing, spacing / 2, center[2] + row * spacing);
      const velocity = Vector3.Zero();
      for (const { x, y, z } of winds.map((wind) => wind.velocityAt(point)))
        velocity.addInPlaceFromFloats(x, y, z);
      const share = Math.min(1, velocity.length() / FULL_SPEED);
      const length = spacing * Math.sqrt(share);
      const color =
        share < 0.5 ? Color3.Lerp(calm, brisk, 2 * share) : Color3.Lerp(brisk, strong, 2 * share - 1);
      return { center: point, axis: velocity.normalize().scaleInPlace(length), width: 0.3 * length, color };
    });
  }
  sceneView.onFrame(() => arrows.place(sceneView.showsWind ? sample() : []));
}
