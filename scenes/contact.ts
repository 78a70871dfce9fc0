/** Contact: cloth that piles up, and cloth and jelly over every shape of collider. */
import type { ColliderDef } from '../src/index.js';
import { jellyBlock } from './props.js';
import { turn } from './maths.js';
import { square, tetrahedron, torus, upright } from './meshes.js';
import { BRIGHTS, CREAM, SLATE } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Appearance } from './types.js';

export const pile: SceneDef = {
  name: 'pile',
  title: 'Pile',
  hint: 'Layers land on one another and never cross. Pull one out.',
  view: { center: [0.1, 0.35, 0], size: [2.8, 1.5], azimuth: 16, elevation: 18 },
  uprightView: { center: [0.3, 0.35, 0], size: [2.4, 2], azimuth: 50, elevation: 28 },
  build(stage) {
    const runner = {
      mesh: upright(0.7, 2, [22, 60]),
      position: [0.8, 0.1, 0],
      rotation: turn([0.6, 0.8, 0], 4),
    } as const;
    stage.cloth('runner', { ...runner, selfCollision: true }, { pattern: 'chevron', repeat: [1, 3] });

    stage.collider({ shape: 'sphere', radius: 0.3, position: [-0.6, 0.3, 0] }, CREAM, true);
    const looks: Appearance[] = [
      { pattern: 'waves' },
      { pattern: 'gingham' },
      { pattern: 'stripes', repeat: [2, 2] },
    ];
    looks.forEach((appearance, i) => {
      const place = { position: [-0.6, 0.8 + 0.35 * i, 0], rotation: turn([0, 1, 0], 30 * i) } as const;
      stage.cloth(
        `sheet${i + 1}`,
        { mesh: square(1.3 - 0.22 * i, 34 - 5 * i), ...place, selfCollision: true },
        appearance,
      );
    });
  },
};

/** Each shape, and the height of its centre when it stands on the floor. */
const SHAPES: [ColliderDef, number][] = [
  [{ shape: 'sphere', radius: 0.24 }, 0.24],
  [{ shape: 'box', size: [0.36, 0.42, 0.36], rotation: turn([0, 1, 0], 30) }, 0.21],
  [{ shape: 'cylinder', radius: 0.19, height: 0.45 }, 0.225],
  [{ shape: 'tetrahedron', vertices: tetrahedron(0.36) }, 0.12],
  [{ shape: 'capsule', radius: 0.16, height: 0.7, rotation: turn([0, 0, 1], 90) }, 0.16],
  [{ shape: 'mesh', mesh: torus(0.22, 0.1) }, 0.1],
];

export const shapes: SceneDef = {
  name: 'shapes',
  title: 'All the shapes',
  hint: 'Cloth and jelly over every collider. Drag the shapes about.',
  view: { center: [0, 0.1, -0.1], size: [4.7, 2.5], azimuth: 0, elevation: 34 },
  uprightView: { center: [0, 0.1, 0], size: [3.3, 4], azimuth: 90, elevation: 50 },
  build(stage) {
    SHAPES.forEach(([def, y], i) => {
      const color = BRIGHTS[i];
      const [left, z] = [1.85 * (i % 2) - 1.35, 0.95 * (1 - Math.floor(i / 2))];
      const right = left + 0.85;
      for (const x of [left, right]) stage.collider({ ...def, position: [x, y, z] }, SLATE, true);
      const appearance: Appearance = { pattern: 'gingham', colors: [CREAM, color], repeat: [1, 1] };
      stage.cloth(`${def.shape}Cloth`, { mesh: square(0.72, 23), position: [left, 0.75, z] }, appearance);
      const slab = jellyBlock(
        [0.56, 0.1, 0.56],
        { position: [right, 0.7, z], solid: { stiffness: 1.2e4, friction: 1 } },
        3,
      );
      stage.softBody(`${def.shape}Jelly`, slab, { color, glossy: true });
    });
  },
};
