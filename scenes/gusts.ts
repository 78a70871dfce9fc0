/** A row of banners, and a script of gusts that plays over and over in three wind zones. */
import type { Wind } from '../src/index.js';
import { curtain, rail } from './props.js';
import { BRIGHTS, CREAM, NAVY } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Triple } from './types.js';

const BANNERS = 7;
const SPACING = 0.72;
const HEIGHT = 2.1;
const ZONES = { left: -1.9, middle: 0, right: 1.9 };

/** The length of the script, in s. */
export const GUST_LOOP = 14;

/** Each line is one call of `wind.gust()`. */
export const GUST_SCRIPT: {
  zone: keyof typeof ZONES | 'all';
  delay: number;
  duration: number;
  velocity: Triple;
}[] = [
  { zone: 'left', delay: 0.5, duration: 2.5, velocity: [0, 0, -4] },
  { zone: 'middle', delay: 2, duration: 2.5, velocity: [0, 0, -4] },
  { zone: 'right', delay: 3.5, duration: 2.5, velocity: [0, 0, -4] },
  { zone: 'all', delay: 6.5, duration: 3, velocity: [2, 0, 5] },
  { zone: 'middle', delay: 10, duration: 3, velocity: [0, 4, -5] },
];

export const gusts: SceneDef = {
  name: 'gusts',
  title: 'Gusts',
  hint: 'The script plays over the banners, and the arrows show the wind.',
  view: { center: [0.3, 0.75, -0.3], size: [6.6, 3.6], azimuth: 22, elevation: 13 },
  uprightView: { center: [0.5, 0.5, -0.1], size: [4.4, 4], azimuth: 50, elevation: 16 },
  weather: { speed: 0.6, heading: -70 },
  build(stage) {
    const end = (BANNERS * SPACING) / 2 + 0.05;
    rail(stage, [-end, HEIGHT, 0], [end, HEIGHT, 0]);
    for (let i = 0; i < BANNERS; i++) {
      const top: Triple = [(i - (BANNERS - 1) / 2) * SPACING, HEIGHT, 0];
      const dye = BRIGHTS[i % BRIGHTS.length];
      curtain(
        stage,
        `banner${i + 1}`,
        { top, heading: 0, size: [0.52, 1.6], points: [11, 31], fabric: { density: 0.3 } },
        { pattern: 'chevron', colors: [dye, CREAM, dye, NAVY], repeat: [1, 1] },
      );
    }

    const addZone = (x?: number): Wind =>
      stage.simulation.addWind({
        velocity: [0, 0, 0],
        region: x === undefined ? null : { center: [x, 1, 0], size: [2.8, 8, 12] },
        falloff: 0.9,
      });
    const zones = {
      all: addZone(),
      left: addZone(ZONES.left),
      middle: addZone(ZONES.middle),
      right: addZone(ZONES.right),
    };
    stage.every(GUST_LOOP, 0, () => GUST_SCRIPT.forEach(({ zone, ...gust }) => zones[zone].gust(gust)));
  },
};
