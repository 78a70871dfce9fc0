/** A sheet stretched in a frame. A ball is pushed through it, and the rest is for the pointer to rip. */
import { curtain, rail } from './props.js';
import { ease } from './maths.js';
import { border } from './meshes.js';
import { BLUE, WOOD } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Triple } from './types.js';

const POINTS: [number, number] = [56, 42];
/** When the ball starts and stops, in s. */
const PUSH = { start: 0.4, end: 3.4 };

const ballAt = (time: number): Triple => [-0.25, 1.05, 0.5 - 1.7 * ease(PUSH.start, PUSH.end, time)];

export const rip: SceneDef = {
  name: 'rip',
  title: 'Rip',
  hint: 'Grab the sheet and pull until it rips, or slash it with the cut tool.',
  view: { center: [0, 0.85, -0.15], size: [2.8, 2.25], azimuth: 24, elevation: 10 },
  uprightView: { size: [2.3, 2.25] },
  weather: { speed: 2.5, heading: 70, pattern: 'shifting' },
  held: { mass: 20 },
  build(stage) {
    const [width, top, bottom] = [1.8, 1.7, 0.35];
    rail(stage, [-width / 2, top, 0], [width / 2, top, 0]);
    stage.rod([-width / 2, bottom, 0], [width / 2, bottom, 0], 0.016, WOOD);
    curtain(
      stage,
      'sheet',
      {
        top: [0, top, 0],
        heading: 0,
        size: [width, top - bottom],
        points: POINTS,
        pins: border(POINTS),
        // At the default ratio the ball would squeeze through a hole a third of its size.
        tearing: 1.5,
      },
      { pattern: 'chevron', repeat: [3, 2] },
    );
    const ball = stage.collider(
      { shape: 'sphere', radius: 0.28, friction: 0.2, position: ballAt(0) },
      BLUE,
      true,
    );
    stage.script((time) => {
      if (time < PUSH.end) ball.moveTo(ballAt(time));
    });
  },
};
