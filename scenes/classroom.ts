/** The teaching cloth: a metre square of 50 × 50 heavy points, on springs that act as forces, with no air. */
import type { Body, ClothDef, Fabric } from '../src/index.js';
import { turn } from './maths.js';
import { clip, post } from './props.js';
import { square, upright } from './meshes.js';
import { CREAM, IRON } from './palette.js';
import type { Stage, SceneDef } from './stage.js';
import type { Appearance, Triple } from './types.js';

const POINTS = 50;
const CORNERS = [POINTS * (POINTS - 1), POINTS * POINTS - 1, 0, POINTS - 1];

const fabric: Partial<Fabric> = {
  density: 150,
  structural: 5000,
  shear: 5000,
  bending: 1000,
  flexuralRigidity: 0,
  damping: 5.4,
  maxStretch: 1.1,
  thickness: 0.0095,
};

/** Hung cloth is lighter and may stretch more, so that its springs set its shape, and not the cap on their length. */
const HUNG: Partial<Fabric> = { density: 80, maxStretch: 2 };

const classroom = {
  settings: { tickRate: 90, substeps: 30, airDensity: 0 },
  hint: 'Pull the cloth, then change its stiffness, density or damping and reset.',
};

function addCloth(stage: Stage, height: number, appearance: Appearance, def: Partial<ClothDef> = {}): Body {
  const mesh = square(1, POINTS);
  return stage.cloth(
    'cloth',
    { mesh, position: [0, height, 0], fabric, springs: 'force', tethers: false, ...def },
    appearance,
  );
}

function hang(stage: Stage, corners: number, height: number, appearance: Appearance): void {
  // Springs alone are at rest in a cell that is inside out, so slack cloth that passed through itself would stay creased.
  const selfCollision = corners < 4;
  const cloth = addCloth(stage, height, appearance, { fabric: { ...fabric, ...HUNG }, selfCollision });
  for (const corner of CORNERS.slice(0, corners)) {
    const { x, y, z } = clip(stage, cloth, corner, 0.018).position;
    const top: Triple = [1.16 * x, y + 0.04, corners > 2 ? 1.16 * z : z];
    post(stage, top, 0.012);
    stage.rod(top, [x, y, z], 0.004, IRON);
  }
}

export const pinned2: SceneDef = {
  ...classroom,
  name: 'pinned2',
  title: 'Two corners',
  view: { center: [0, 0.72, 0.35], size: [1.6, 1.85], azimuth: 22, elevation: 12 },
  build: (stage) => hang(stage, 2, 1.4, { pattern: 'tartan' }),
};

export const pinned4: SceneDef = {
  ...classroom,
  name: 'pinned4',
  title: 'Four corners',
  view: { center: [0.05, 0.36, 0], size: [2.1, 1.7], azimuth: 32, elevation: 22 },
  build: (stage) => hang(stage, 4, 0.8, { pattern: 'chevron' }),
};

export const BALL = { position: [0, 0.62, 0] as Triple, radius: 0.2 };

export const sphere: SceneDef = {
  ...classroom,
  name: 'sphere',
  title: 'On a sphere',
  view: { center: [0, 0.52, 0], size: [1.2, 1.25], azimuth: 25, elevation: 12 },
  build(stage) {
    stage.collider({ shape: 'sphere', ...BALL }, CREAM, true);
    stage.rod([0, 0, 0], [0, BALL.position[1] - 0.1, 0], 0.018, IRON);
    stage.rod([0, 0, 0], [0, 0.02, 0], 0.14, IRON);
    addCloth(stage, BALL.position[1] + 0.8, { pattern: 'gingham' });
  },
};

export const plane: SceneDef = {
  ...classroom,
  name: 'plane',
  title: 'On a plane',
  view: { center: [0.05, 0.14, -0.1], size: [1.4, 1.05], azimuth: 25, elevation: 26 },
  // Dropped level, it would land without a fold.
  build: (stage) => addCloth(stage, 0.8, { pattern: 'argyle' }, { rotation: turn([0.8, 0, -0.6], 68) }),
};

export const selfCollision: SceneDef = {
  ...classroom,
  name: 'self-collision',
  title: 'Folding on itself',
  hint: 'The cloth lands on its edge and folds. Lift it and drop it again.',
  view: { center: [0, 0.28, 0], size: [1.5, 1.35], azimuth: 38, elevation: 20 },
  build: (stage) =>
    addCloth(
      stage,
      0.1,
      { pattern: 'stripes' },
      { mesh: upright(1, 1, [POINTS, POINTS]), selfCollision: true },
    ),
};
