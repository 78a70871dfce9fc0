/** A field of banners, each a body of its own, under one wind. */
import { grid } from '../src/index.js';
import { seeded } from './maths.js';
import { BRIGHTS, CREAM, GOLD, NAVY, WOOD } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Appearance, Triple } from './types.js';

const [COLUMNS, ROWS] = [20, 15];
const SPACING = 1.25;

const LOOKS = BRIGHTS.map((dye): Appearance => ({
  pattern: 'banner',
  colors: [dye, NAVY, dye === GOLD ? CREAM : GOLD],
}));

export const crowd: SceneDef = {
  name: 'crowd',
  title: 'Crowd',
  hint: `${COLUMNS * ROWS} banners, each simulated on its own. The Time tab shows what they cost.`,
  view: { center: [0, 1.5, -4], size: [13, 6.5], azimuth: 14, elevation: 11 },
  uprightView: { size: [6.5, 8], elevation: 24 },
  // Cloth this coarse holds its shape with half the usual substeps.
  settings: { substeps: 5 },
  weather: { speed: 6, heading: 5, pattern: 'shifting', turbulence: 0.35 },
  build(stage) {
    const mesh = grid({ u: [0.85, 0, 0], v: [0, 0.55, 0], points: [11, 7] });
    const random = seeded(2);
    for (let row = 0; row < ROWS; row++) {
      for (let column = 0; column < COLUMNS; column++) {
        const x = (column - COLUMNS / 2 + (row % 2) / 2) * SPACING;
        const top: Triple = [x, 1.7 + 0.3 * random(), (row - ROWS / 2) * SPACING];
        stage.rod([x, 0, top[2]], top, 0.016, WOOD);
        stage.rod(top, top, 0.035, GOLD);
        stage.cloth(
          `banner${row * COLUMNS + column + 1}`,
          // They cannot reach one another, and the layers let the collision search skip them.
          { mesh, position: [x, top[1] - 0.6, top[2]], pins: (point) => point.x < 1e-6, layer: 2, mask: 1 },
          LOOKS[Math.floor((column + row) / 2) % LOOKS.length],
        );
      }
    }
    stage.every(6, 2, (count) => stage.weather.gust(0.6, count % 2 ? 40 : -40, 2.5));
  },
};
