/** The fabric presets, each dropped on a round stand of its own. At the size of a napkin, bending shows against weight. */
import { fabrics as presets } from '../src/index.js';
import { turn } from './maths.js';
import { square } from './meshes.js';
import { CREAM, GOLD, IRON, TEAL } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Appearance } from './types.js';

const LOOKS: Record<keyof typeof presets, Appearance> = {
  silk: { color: '#c2306b', glossy: true },
  cotton: { pattern: 'gingham', repeat: [2, 2] },
  denim: { color: '#3a62a0', threads: 90 },
  leather: { color: '#96532c', glossy: true },
  knit: { color: TEAL, threads: 36 },
  rubber: { color: GOLD, glossy: true },
};

export const fabrics: SceneDef = {
  name: 'fabrics',
  title: 'Fabrics',
  hint: 'Six presets on six stands. Pull each one to feel the difference.',
  view: { center: [0.03, 0.27, 0], size: [2.05, 1], azimuth: 0, elevation: 20 },
  uprightView: { size: [1.3, 1.95], azimuth: 82, elevation: 42 },
  build(stage) {
    (Object.keys(LOOKS) as (keyof typeof presets)[]).forEach((name, i) => {
      const back = i < 3;
      const [x, height, z] = [
        0.6 * ((i % 3) - 1) + (back ? -0.13 : 0.13),
        back ? 0.54 : 0.3,
        back ? 0.28 : -0.28,
      ];
      stage.collider({ shape: 'cylinder', radius: 0.07, height: 0.03, position: [x, height, z] }, CREAM);
      stage.rod([x, 0, z], [x, height, z], 0.008, IRON);
      stage.rod([x, 0, z], [x, 0.01, z], 0.06, IRON);
      stage.labels.push({ text: name, at: [x, back ? height + 0.09 : 0, back ? z : z - 0.17] });
      const place = { position: [x, height + 0.05, z], rotation: turn([0, 1, 0], 25) } as const;
      // Contact by particles would round the folds of every fabric alike.
      stage.cloth(
        name,
        {
          mesh: square(0.44, 39),
          fabric: { ...presets[name], thickness: 0.003 },
          selfCollision: false,
          ...place,
        },
        LOOKS[name],
      );
    });
  },
};
