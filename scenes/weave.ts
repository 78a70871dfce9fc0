/** One fabric as a grid and as irregular triangles, side by side: as a flag, and on a table. */
import { grid, type SurfaceMesh } from '../src/index.js';
import { irregular } from './irregular.js';
import { WOOD } from './palette.js';
import { post } from './props.js';
import type { SceneDef } from './stage.js';

const MESHES: Record<string, (mesh: SurfaceMesh) => SurfaceMesh> = { grid: (mesh) => mesh, irregular };

export const weave: SceneDef = {
  name: 'weave',
  title: 'Any triangles',
  hint: 'The same cotton as a grid, on the left, and as irregular triangles.',
  view: { center: [0, 1.15, 0], size: [3.9, 2.5], azimuth: 0, elevation: 14 },
  weather: { speed: 5, turbulence: 0.15 },
  build(stage) {
    Object.entries(MESHES).forEach(([name, meshOf], i) => {
      const x = 1.9 * (i - 0.5);
      post(stage, [x - 0.62, 2.3, 0.9]);
      const flag = meshOf(grid({ u: [1.2, 0, 0], v: [0, 0.8, 0], points: [30, 20] }));
      stage.cloth(
        `${name}Flag`,
        { mesh: flag, position: [x - 0.6, 1.45, 0.9], pins: (p) => p.x === 0 },
        { pattern: 'banner' },
      );
      stage.collider({ shape: 'cylinder', radius: 0.42, height: 0.04, position: [x, 0.73, 0] }, WOOD);
      stage.rod([x, 0, 0], [x, 0.71, 0], 0.04, WOOD);
      const cloth = meshOf(
        grid({ origin: [-0.65, 0, -0.65], u: [1.3, 0, 0], v: [0, 0, 1.3], points: [32, 32] }),
      );
      stage.cloth(
        `${name}Cloth`,
        // The wind is for the flags.
        {
          mesh: cloth,
          position: [x, 0.77, 0],
          fabric: { drag: 0, skinDrag: 0, damping: 2 },
          selfCollision: false,
        },
        { pattern: 'gingham', repeat: [4, 4] },
      );
      stage.labels.push({ text: name, at: [x, 1.15, 0] });
    });
  },
};
