/** The fabric presets, each dropped on a round table of its own. */
import { fabrics as presets } from '../src/index.js';
import { turn } from './maths.js';
import { square } from './meshes.js';
import { CREAM, GOLD, IRON, NAVY, TEAL } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Appearance } from './types.js';

const LOOKS: Record<keyof typeof presets, Appearance> = {
  silk: { color: '#c2306b', glossy: true },
  cotton: { pattern: 'gingham', repeat: [2, 2] },
  denim: { pattern: 'tartan', colors: ['#3a62a0', '#34588f', NAVY, '#86a5d4'] },
  leather: { color: '#96532c', glossy: true },
  knit: { pattern: 'argyle', colors: [TEAL, CREAM, GOLD, NAVY] },
  rubber: { color: GOLD, glossy: true },
};

export const fabrics: SceneDef = {
  name: 'fabrics',
  title: 'Fabrics',
  hint: 'Six presets on six tables. Pull each one to feel the difference.',
  view: { center: [0.08, 0.5, 0], size: [4.2, 2], azimuth: 0, elevation: 20 },
  uprightView: { size: [2.6, 3.9], azimuth: 82, elevation: 42 },
  build(stage) {
    (Object.keys(LOOKS) as (keyof typeof presets)[]).forEach((name, i) => {
      const back = i < 3;
      const [x, height, z] = [
        1.15 * ((i % 3) - 1) + (back ? -0.27 : 0.27),
        back ? 1 : 0.62,
        back ? 0.55 : -0.55,
      ];
      stage.collider({ shape: 'cylinder', radius: 0.18, height: 0.05, position: [x, height, z] }, CREAM);
      stage.rod([x, 0, z], [x, height, z], 0.016, IRON);
      stage.rod([x, 0, z], [x, 0.02, z], 0.12, IRON);
      stage.labels.push({ text: name, at: [x, back ? height + 0.17 : 0, back ? z : z - 0.3] });
      const place = { position: [x, height + 0.12, z], rotation: turn([0, 1, 0], 25) } as const;
      stage.cloth(name, { mesh: square(0.95, 35), fabric: presets[name], ...place }, LOOKS[name]);
    });
  },
};
