/** What solids do besides wobbling: clay is dented, a loaf is sliced, a ball swells, and a creature jiggles as it walks. */
import { box, solids, tetrahedralize, type SurfaceMesh } from '../src/index.js';
import { along, cosine, ease, level, sine, turn } from './maths.js';
import { lathe } from './meshes.js';
import { CORAL, GOLD, IRON, LIME, WOOD } from './palette.js';
import { jellyBlock } from './props.js';
import type { SceneDef, Stage } from './stage.js';
import type { Triple } from './types.js';

/** When the knife comes down through the loaf, in s. */
const SLICE = { start: 0.7, end: 1.5 };
/** The creature's round, in m, how fast it goes round, in degrees a second, and its strides in a second. */
const WALK = { center: [0, 0, 1] as Triple, radius: 0.7, turning: 40, strides: 2 };
/** The height of its hips, in m. */
const HIPS = 0.24;

/** An egg with these radii along x, y and z. */
function egg(center: Triple, radii: Triple): SurfaceMesh {
  const { positions, indices } = lathe([17, 9], (t) => [sine(180 * t), -cosine(180 * t)]);
  return { positions: Array.from(positions, (part, i) => center[i % 3] + radii[i % 3] * part), indices };
}

function joined(shells: SurfaceMesh[]): SurfaceMesh {
  const count = shells[0].positions.length / 3;
  return {
    positions: shells.flatMap(({ positions }) => Array.from(positions)),
    indices: shells.flatMap(({ indices }, i) => Array.from(indices, (index) => index + i * count)),
  };
}

function addClay(stage: Stage): void {
  const [x, z] = [-1, -0.3];
  const def = { position: [x, 0.145, z] as Triple, solid: solids.clay, tearing: 100 };
  stage.softBody('clay', jellyBlock([0.62, 0.28, 0.5], def, 6), { color: WOOD });
  // A press comes down on it, and goes up again.
  const place = (time: number): Triple => {
    const depth = 0.38 * (ease(0, 0.7, time) - ease(0.8, 1.5, time));
    return [x + 0.07, 0.7 - depth, z - 0.08];
  };
  const press = stage.collider({ shape: 'sphere', radius: 0.15, position: place(0) }, IRON, true);
  stage.script((time) => {
    if (time < 1.6) press.moveTo(place(time));
  });
}

function addLoaf(stage: Stage): void {
  const def = {
    position: [0, 0.205, -0.45] as Triple,
    solid: { stiffness: 4e4, friction: 0.1 },
    tearing: 100,
  };
  stage.softBody('loaf', jellyBlock([0.6, 0.4, 0.4], def, 7), { color: CORAL, glossy: true });
  // The cut leans, so the end of the loaf slides off it.
  const tip = (time: number): Triple => {
    const y = 0.6 - 0.8 * ease(SLICE.start, SLICE.end, time);
    return [0.27 - 0.7 * y, y, 0];
  };
  let last = 0;
  stage.script((time) => {
    if (last < SLICE.end) stage.simulation.cut([0.13, 0.2, -20], tip(last), tip(time));
    last = time;
  });
}

function addBall(stage: Stage): void {
  const mesh = box({ size: [0.28, 0.28, 0.28], points: [9, 9, 9] });
  // Each point goes from its cube to the ball inside that cube.
  for (let i = 0; i < mesh.positions.length; i += 3) {
    const point = mesh.positions.subarray(i, i + 3);
    const distance = Math.sqrt(point.reduce((sum, part) => sum + part * part, 0));
    const shrink = Math.max(...point.map(Math.abs)) / (distance || 1);
    point.set(point.map((part) => part * shrink));
  }
  const def = { mesh, position: [1, 0.145, -0.3] as Triple, solid: { stiffness: 2e4 } };
  const ball = stage.softBody('ball', def, { color: GOLD, glossy: true });
  let swelling = true;
  stage.script((time) => {
    if (swelling && ball.alive) ball.set({ restScale: 1 + ease(0.3, 2, time) });
    swelling = time < 2;
  });
  stage.controls.push({
    type: 'number',
    key: 'size',
    label: 'Size of the ball',
    min: 0.5,
    max: 3,
    get: () => ball.settings.restScale as number,
    set: (restScale) => ball.set({ restScale }),
  });
}

/** It faces +z. Its skin has the stride, and holds its feet exactly. The rest of it lags behind the skin. */
function addCreature(stage: Stage): void {
  const legs = [-1, 1].flatMap((x) =>
    [-1, 1].map((z) => egg([0.12 * x, 0.16, 0.15 * z], [0.07, 0.15, 0.07])),
  );
  const trunk = egg([0, 0.36, 0], [0.21, 0.18, 0.3]);
  const [head, tail] = [egg([0, 0.54, 0.32], [0.13, 0.13, 0.15]), egg([0, 0.48, -0.38], [0.05, 0.05, 0.16])];
  const mesh = tetrahedralize(joined([trunk, head, tail, ...legs]), { cells: 18 });
  const poseAt = (time: number): { position: Triple; rotation: ReturnType<typeof turn> } => {
    const angle = 200 + WALK.turning * time;
    return { position: along(WALK.center, level(angle, WALK.radius)), rotation: turn([0, 1, 0], -angle) };
  };
  const def = { mesh, ...poseAt(0), solid: { stiffness: 3e4, viscosity: 200 }, springBack: 2.5, mask: 0 };
  const body = stage.softBody('creature', def, { color: LIME, glossy: true });
  const anchor = stage.simulation.addAnchor(poseAt(0));
  body.setSkin({ anchor, maxDistance: ({ y }) => 0.4 * (y - 0.1) });
  const skin = new Float64Array(mesh.positions);
  stage.script((time) => {
    if (!body.alive) return;
    const phase = 360 * WALK.strides * time;
    const gait = ease(0, 0.5, time);
    for (let i = 0; i < skin.length; i += 3) {
      const [x, y, z] = mesh.positions.subarray(i, i + 3);
      // Diagonal legs swing together, and are lifted as they come forward.
      const swing = gait * Math.sign(x * z) * Math.max(0, 1 - y / HIPS);
      skin[i + 1] = y + 0.04 * Math.max(0, swing * cosine(phase)) + gait * 0.05 * y * cosine(2 * phase);
      skin[i + 2] = z + 0.06 * swing * sine(phase);
    }
    const { position, rotation } = poseAt(time);
    anchor.moveTo(position, rotation);
    body.moveSkinTo(skin);
  });
}

export const clay: SceneDef = {
  name: 'clay',
  title: 'Clay',
  hint: 'Press the ball into the clay, slice things with the cut tool, or pull the creature’s tail.',
  view: { center: [0, 0.3, 0.1], size: [3.4, 1.8], azimuth: 14, elevation: 16 },
  uprightView: { size: [2.7, 2.6], azimuth: 30, elevation: 36 },
  build(stage) {
    for (const add of [addClay, addLoaf, addBall, addCreature]) add(stage);
  },
};
