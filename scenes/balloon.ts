/** Closed cloth that holds pressure: a beach ball, and balloons that float on their sticks until they are popped. */
import { fabrics, type SurfaceMesh } from '../src/index.js';
import { cosine, sine, turn } from './maths.js';
import { lathe } from './meshes.js';
import { BLUE, CORAL, CREAM, GOLD, IRON, TEAL } from './palette.js';
import type { Stage, SceneDef } from './stage.js';
import type { Triple } from './types.js';

const [RADIUS, TAPER] = [0.3, 0.3];
/** The buoyancy of a balloon of helium this size, in N. */
const LIFT = 1.15;
/** The stretch at which a balloon bursts, as latex does. */
const BURST = 7;
/** Its mesh is its size when blown up. This is the size of its rubber once the gas is out, as a fraction of that. */
const EMPTY = 0.3;
/** Thinner than the preset's sheet, so it crumples when the gas is out. */
const SKIN = { ...fabrics.rubber, flexuralRigidity: 2e-5 };

/** A ball that is drawn out towards its bottom by `taper`, from 0 to 1. */
function balloonMesh(radius: number, taper: number): SurfaceMesh {
  return lathe([25, 19], (t) => {
    const low = 1 - t;
    return [
      radius * sine(180 * t) * (1 - taper * low * low),
      -radius * cosine(180 * t) * (1 + taper * low * low),
    ];
  });
}

function addBalloon(stage: Stage, name: string, [x, y, z]: Triple, color: string): void {
  const neck = RADIUS * (1 + TAPER);
  stage.rod([x, 0, z], [x, y, z], 0.006, CREAM);
  stage.rod([x, 0, z], [x, 0.025, z], 0.08, IRON);
  stage.rod([x, y - 0.03, z], [x, y + 0.005, z], 0.016, color);
  const body = stage.cloth(
    name,
    {
      mesh: balloonMesh(RADIUS, TAPER),
      position: [x, y + neck, z],
      pins: (point) => point.y < 1e-4 - neck,
      fabric: { ...SKIN, density: 0.06 },
      pressure: 60,
      tearing: BURST,
    },
    { color, glossy: true },
  );
  let full = true;
  let last = 0;
  stage.simulation.on('tear', (event) => {
    if (event.body !== body || !full) return;
    full = false;
    body.set({ restScale: EMPTY });
  });
  stage.script((time) => {
    if (full && body.alive && body.settings.pressure) body.applyImpulse([0, LIFT * (time - last), 0]);
    last = time;
  });
}

export const balloon: SceneDef = {
  name: 'balloon',
  title: 'Balloons',
  hint: 'Squeeze a balloon, change its pressure, or pop it with the cut tool.',
  view: { center: [0, 0.8, 0], size: [3, 2.3], azimuth: 10, elevation: 9 },
  uprightView: { size: [2.5, 2.4] },
  weather: { speed: 0.7, heading: 30, pattern: 'shifting' },
  build(stage) {
    stage.cloth(
      'ball',
      {
        mesh: balloonMesh(0.3, 0),
        position: [0.2, 1.2, -0.2],
        rotation: turn([0.8, 0, 0.6], -50),
        fabric: SKIN,
        pressure: 120,
        tearing: BURST,
      },
      { pattern: 'stripes', colors: [CREAM, BLUE, CORAL, GOLD], repeat: [2, 1] },
    );
    addBalloon(stage, 'balloon1', [-0.85, 0.6, 0], CORAL);
    addBalloon(stage, 'balloon2', [-0.15, 1.05, 0.4], GOLD);
    addBalloon(stage, 'balloon3', [0.75, 0.85, 0.4], TEAL);
  },
};
