/** The opening scene: a little of everything, in a shifting wind. */
import { fabrics } from '../src/index.js';
import { curtain, flagOnPole, jellyBlock, railFor, type Curtain } from './props.js';
import { along, cosine, level, sine, turn } from './maths.js';
import { GOLD, LIME } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Triple } from './types.js';

/** It stands at a slant, so that a sideways drag of the held sphere goes through it. */
const SHEET: Curtain = {
  top: [1.55, 1.8, -0.25],
  heading: -40,
  size: [1.4, 1.55],
  points: [40, 40],
  pleats: 4,
};
const BLANKET: Curtain = {
  top: [-0.8, 1.65, 1.7],
  heading: 6,
  size: [1.5, 1.42],
  points: [36, 40],
  pleats: 3,
};

/** A narrow oval, through the blanket and back. */
function roam(time: number): Triple {
  const angle = 42 * time - 100;
  const center = along([BLANKET.top[0], 0.62, BLANKET.top[2]], level(BLANKET.heading, 0.2));
  return along(
    along(center, level(BLANKET.heading, -0.2 * cosine(angle))),
    level(BLANKET.heading + 90, 0.95 * sine(angle)),
  );
}

export const showcase: SceneDef = {
  name: 'showcase',
  title: 'Showcase',
  hint: 'Drag the red ball through the striped sheet.',
  view: { center: [0, 1.47, 0], size: [5.5, 3.95], azimuth: 0, elevation: 10 },
  uprightView: { size: [5.1, 4], azimuth: 6, center: [0.05, 1.4, 0], elevation: 14 },
  weather: { speed: 5.5, heading: 8, pattern: 'shifting', turbulence: 0.3 },
  tool: 'sphere',
  held: { position: [0.62, 1.1, -0.55], radius: 0.22 },
  build(stage) {
    stage.weather.shelter(1.9, 0.1);
    stage.every(5, 1.5, (count) => stage.weather.gust(0.6, count % 2 ? 35 : -35, 2));

    curtain(stage, 'sheet', { ...SHEET, tearing: true }, { pattern: 'stripes', repeat: [3, 3] });
    curtain(
      stage,
      'blanket',
      { ...BLANKET, fabric: fabrics.denim, tearing: true },
      { pattern: 'waves', colors: ['#1f4fa3', '#58a4e6'], repeat: [2, 2] },
    );
    for (const hung of [SHEET, BLANKET]) railFor(stage, hung);
    flagOnPole(stage, [-2.05, 3.1, -0.55], { pins: ({ x }) => x < 1e-6, tearing: true });

    const jelly = {
      position: [-0.6, 1.1, -0.6],
      rotation: turn([0.6, 0.64, 0.48], 40),
      // Light and soft, so that a ball which cannot rip the cloth still squashes it.
      solid: { density: 50, stiffness: 1000, volumeStiffness: 2e4, viscosity: 30 },
    } as const;
    const cube = stage.softBody('jelly', jellyBlock([0.45, 0.45, 0.45], jelly), {
      color: LIME,
      glossy: true,
    });
    stage.every(6, 4, () => cube.applyImpulse([0, 3 * cube.mass, 0]));

    const roamer = stage.collider({ shape: 'sphere', radius: 0.26, friction: 0.1, position: roam(0) }, GOLD);
    stage.script((time) => roamer.moveTo(roam(time)));
    stage.hold('sphere');
  },
};
