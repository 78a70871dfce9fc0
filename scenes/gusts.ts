/** A row of banners, and a script of gusts that plays over and over. */
import type { Gust } from './gust-script.js';
import { curtain, rail } from './props.js';
import { BRIGHTS, CREAM, NAVY } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Triple } from './types.js';

const BANNERS = 7;
const SPACING = 0.72;
const HEIGHT = 2.1;

const SIDEWAYS: Gust = {
  start: 0,
  duration: 2.5,
  speed: 4,
  heading: -90,
  rise: 0,
  width: 2.8,
  x: 0,
  z: 0,
  front: 0,
};
const GUSTS: Gust[] = [
  { ...SIDEWAYS, start: 0.5, x: -1.9 },
  { ...SIDEWAYS, start: 3, x: 1.9 },
  { ...SIDEWAYS, start: 6, speed: 6, heading: 45, width: 0, front: 2.5 },
  { ...SIDEWAYS, start: 10.5, duration: 3, speed: 6, rise: 40 },
];

export const gusts: SceneDef = {
  name: 'gusts',
  title: 'Gusts',
  hint: 'Drag a gust along the timeline, or add your own.',
  view: { center: [0.3, 0.75, -0.3], size: [6.6, 3.6], azimuth: 22, elevation: 13 },
  uprightView: { center: [0.5, 0.5, -0.1], size: [4.4, 4], azimuth: 50, elevation: 16 },
  weather: { speed: 0.6, heading: -70 },
  showsGusts: true,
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
    stage.weather.gusts.set({ period: 14, gusts: GUSTS });
  },
};
