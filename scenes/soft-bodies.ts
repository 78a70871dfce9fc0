/** Things with a volume: jellies, a bar that is pulled apart, and balloons. */
import { fabrics, solids, tetrahedralize, type SurfaceMesh } from '../src/index.js';
import { jellyBlock, rail } from './furniture.js';
import { cosine, ease, sine, turn } from './maths.js';
import { lathe, torus } from './meshes.js';
import { BLUE, CORAL, CREAM, GOLD, IRON, LIME, PLUM, TEAL } from './palette.js';
import type { SceneDef } from './types.js';

export const jelly: SceneDef = {
  name: 'jelly',
  title: 'Jelly',
  hint: 'Grab a jelly, stretch it and throw it.',
  view: { center: [0, 0.55, 0], size: [3.2, 2.1], azimuth: 12, elevation: 18 },
  uprightView: { size: [2.3, 2.4], azimuth: 45, elevation: 26 },
  build(stage) {
    const tilt = turn([0.6, 0, 0.8], 28);
    const cube = jellyBlock(
      [0.7, 0.7, 0.7],
      { position: [0, 1.3, 0.1], rotation: tilt, solid: { stiffness: 2.5e4, viscosity: 120 } },
      8,
    );
    stage.softBody('jelly', cube, { color: CORAL, glossy: true });
    const ring = {
      mesh: tetrahedralize(torus(0.27, 0.12), { cells: 14 }),
      position: [-1, 1, -0.2],
      rotation: turn([1, 0, 0], -50),
    } as const;
    stage.softBody('ring', ring, { color: GOLD, glossy: true });
    const slab = jellyBlock(
      [0.34, 0.85, 0.34],
      { position: [1, 0.75, -0.1], rotation: turn([0, 1, 0], 30), solid: solids.foam },
      5,
    );
    stage.softBody('foam', slab, { color: TEAL });
    stage.actions.push({
      label: 'Toss them up',
      run: () => stage.simulation.bodies.forEach((body) => body.applyImpulse([0, 4 * body.mass, 0])),
    });
  },
};

/** When the grips start and stop moving apart, in s, and how far each goes, in m. */
const PULL = { start: 0.8, end: 5, distance: 0.85 };

export const pull: SceneDef = {
  name: 'pull',
  title: 'Pull apart',
  hint: 'The grips pull the bar until it parts. Drag them, or tear off more by hand.',
  view: { center: [0, 0.65, 0], size: [3.2, 1.9], azimuth: 14, elevation: 14 },
  uprightView: { size: [2.3, 2], azimuth: 45 },
  build(stage) {
    const def = { position: [0, 0.9, 0], tearing: true, solid: { stiffness: 6e4 } } as const;
    const bar = stage.softBody('bar', jellyBlock([0.8, 0.26, 0.26], def, 5), { color: PLUM, glossy: true });
    for (const z of [-0.15, 0.15]) rail(stage, [-1.45, 1.1, z], [1.45, 1.1, z]);
    for (const side of [-1, 1]) {
      const place = (shift: number): [number, number, number] => [side * (0.43 + shift), 0.93, 0];
      const grip = stage.collider(
        { shape: 'box', size: [0.08, 0.42, 0.38], position: place(0), mask: 0 },
        IRON,
        true,
      );
      bar.pin(({ x }) => side * x > 0.399, grip);
      stage.script((time) => {
        if (time < PULL.end) grip.moveTo(place(PULL.distance * ease(PULL.start, PULL.end, time)));
      });
    }
  },
};

/** A ball that narrows towards its top by `taper`, from 0 to 1. */
function balloonMesh(radius: number, taper: number): SurfaceMesh {
  return lathe([25, 17], (t) => [
    radius * sine(180 * t) * (1 - taper * t * t),
    -radius * cosine(180 * t) * (1 + taper * t),
  ]);
}

export const balloon: SceneDef = {
  name: 'balloon',
  title: 'Balloons',
  hint: 'Squeeze a balloon, change its pressure, or pop it with the cut tool.',
  view: { center: [0, 0.9, 0], size: [3, 2.4], azimuth: 14, elevation: 12 },
  uprightView: { size: [2.4, 2.4] },
  weather: { speed: 1.5, heading: 60, pattern: 'shifting' },
  build(stage) {
    const skin = { fabric: fabrics.rubber, pressure: 120, tearing: true };
    stage.cloth(
      'ball',
      { ...skin, mesh: balloonMesh(0.33, 0), position: [0.1, 1.2, -0.8], rotation: turn([0.8, 0, 0.6], -50) },
      { pattern: 'stripes', colors: [CREAM, BLUE, CORAL, GOLD], repeat: [2, 1] },
    );
    rail(stage, [-1.1, 1.8, 0.3], [1.1, 1.8, 0.3]);
    [CORAL, GOLD, LIME].forEach((color, i) => {
      const [x, top] = [0.66 * (i - 1), i === 1 ? 1.68 : 1.55];
      const [radius, taper] = [0.27, 0.35];
      const tip = radius * (1 + taper);
      stage.rod([x, top, 0.3], [x, 1.8, 0.3], 0.004, CREAM);
      stage.cloth(
        `balloon${i + 1}`,
        {
          ...skin,
          mesh: balloonMesh(radius, taper),
          position: [x, top - tip, 0.3],
          pins: ({ y }) => y > tip - 1e-4,
        },
        { color, glossy: true },
      );
    });
  },
};
