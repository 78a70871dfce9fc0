/** Soft bodies: jellies to throw about, and a bar that is pulled apart. */
import { box, solids, type TetMesh } from '../src/index.js';
import { jellyBlock, jellyRing, rail } from './props.js';
import { ease, onDisc, turn } from './maths.js';
import { CORAL, GOLD, IRON, TEAL } from './palette.js';
import type { SceneDef } from './stage.js';
import type { Triple } from './types.js';

export const jelly: SceneDef = {
  name: 'jelly',
  title: 'Jelly',
  hint: 'Grab a jelly, stretch it and throw it.',
  view: { center: [0, 0.55, 0], size: [3.2, 1.9], azimuth: 12, elevation: 12 },
  uprightView: { size: [2.3, 2.4], azimuth: 45, elevation: 26 },
  build(stage) {
    const tilt = turn([0.6, 0, 0.8], 28);
    const cube = jellyBlock(
      [0.7, 0.7, 0.7],
      { position: [0, 1.3, 0.1], rotation: tilt, solid: { stiffness: 3.5e4, viscosity: 150 } },
      11,
    );
    stage.softBody('jelly', cube, { color: CORAL, glossy: true });
    const ring = {
      mesh: jellyRing(0.26, 0.14),
      position: [-1, 1, -0.2],
      rotation: turn([1, 0, 0], -50),
    } as const;
    stage.softBody('ring', ring, { color: GOLD, glossy: true });
    const slab = jellyBlock(
      [0.34, 0.85, 0.34],
      { position: [1, 0.75, -0.1], rotation: turn([0, 1, 0], 30), solid: solids.foam },
      7,
    );
    stage.softBody('foam', slab, { color: TEAL });
    stage.actions.push({
      label: 'Toss them up',
      run: () => stage.simulation.bodies.forEach((body) => body.applyImpulse([0, 4 * body.mass, 0])),
    });
  },
};

/** When the grips start and stop moving apart, in s, and how far each goes, in m. */
const PULL = { start: 0.8, end: 5, distance: 0.7 };

/** A round bar with a waist, as in a tensile test: a uniform bar breaks at the grips, where the stress is concentrated. */
function specimen(): TetMesh {
  const { positions: square, tetrahedra } = box({ size: [0.8, 2, 2], points: [21, 6, 6] });
  const positions: number[] = [];
  for (let i = 0; i < square.length; i += 3) {
    const radius = 0.16 * (0.4 + 0.6 * ease(-0.05, 0.35, Math.abs(square[i])));
    const [y, z] = onDisc(square[i + 1], square[i + 2]);
    positions.push(square[i], radius * y, radius * z);
  }
  return { positions, tetrahedra };
}

export const pull: SceneDef = {
  name: 'pull',
  title: 'Pull apart',
  hint: 'The grips pull the bar until it parts. Drag them, or tear off more by hand.',
  view: { center: [0.08, 0.58, 0], size: [3.2, 1.7], azimuth: 14, elevation: 12 },
  uprightView: { size: [2.4, 2], azimuth: 45 },
  build(stage) {
    const def = {
      mesh: specimen(),
      position: [0, 0.8, 0],
      tearing: true,
      solid: { stiffness: 6e4 },
    } as const;
    const bar = stage.softBody('bar', def, { color: CORAL, glossy: true });
    rail(stage, [-1.3, 1.05, 0], [1.3, 1.05, 0]);
    for (const side of [-1, 1]) {
      const place = (shift: number): Triple => [side * (0.43 + shift), 0.85, 0];
      const grip = stage.collider(
        { shape: 'box', size: [0.08, 0.5, 0.38], position: place(0), mask: 0 },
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
