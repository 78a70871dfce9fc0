/** Every value of every call is made invalid in turn, and must be refused by name with nothing changed. */
import { expect, test } from 'vitest';
import * as billow from '../../src/index.js';
import { buildYard } from '../snapshots/yard.js';
import { digest } from '../support/observe.js';

const yard = buildYard();
const { simulation, flag, jelly, balloon, ball, anchor, breeze } = yard;
const point = [0.1, 0.2, 0.3];
const tie = { length: 1, stiffness: 10, breakForce: 10 };
const attachment = simulation.attach({
  a: { to: jelly, point: [4, 0, 0] },
  b: { to: ball, point: [0, 0, 0] },
});
const pose = { position: point, rotation: [0, 0, 0, 1] };
const surface = {
  positions: [0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1],
  indices: [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3],
};
const settings = {
  gravity: point,
  airDensity: 1,
  tickRate: 60,
  substeps: 9,
  iterations: 1,
  sleeping: true,
  profiling: false,
};
const body = {
  tearing: 2,
  selfCollision: false,
  layer: 1,
  mask: 1,
  enabled: true,
  inertia: 1,
  gravityScale: 1,
  blend: 1,
  springBack: 0,
};
const cloth = { ...body, fabric: billow.fabrics.denim, springs: 'constraint', tethers: true, pressure: 0 };
const solid = { ...body, solid: billow.solids.foam };
const start = { ...pose, velocity: point, pins: [0], densityScale: 2, stiffnessScale: [1, 2, 3, 4] };
const collider = {
  ...pose,
  friction: 1,
  layer: 1,
  mask: 1,
  mass: 1,
  velocity: point,
  angularVelocity: point,
  gravityScale: 1,
};
const wind = {
  velocity: point,
  turbulence: 0,
  region: { center: point, radius: 1 },
  falloff: 0,
  seed: 1,
  shelter: 0.5,
};

/** The owner, the function, and valid arguments under the names that messages use; `def` has none. */
const CALLS: [any, string, object][] = [
  [billow, 'createSimulation', { def: { ...settings, threads: 1 } }],
  [billow, 'grid', { def: { origin: point, u: [1, 0, 0], v: [0, 1, 0], points: [2, 2] } }],
  [billow, 'box', { def: { center: point, size: point, points: [2, 2, 2] } }],
  [billow, 'line', { def: { from: point, to: [1, 0, 0], points: 3, length: 2 } }],
  [billow, 'tetrahedralize', { surface, def: { cells: 2 } }],
  [billow, 'shiftingWind', { def: { maxSpeed: 1, every: 1, seed: 1 } }],
  [billow, 'alternatingWind', { def: { velocity: point, period: 1 } }],
  [simulation, 'set', { def: settings }],
  [simulation, 'advance', { seconds: 0.01 }],
  [
    simulation,
    'addCloth',
    { def: { mesh: { ...surface, uvs: [0, 0, 1, 0, 0, 1, 1, 1] }, ...cloth, ...start } },
  ],
  [
    simulation,
    'addSoftBody',
    { def: { mesh: { positions: surface.positions, tetrahedra: [0, 1, 2, 3] }, ...solid, ...start } },
  ],
  [
    simulation,
    'addRope',
    { def: { mesh: { positions: surface.positions }, ...body, cord: billow.cords.string, ...start } },
  ],
  [simulation, 'addCollider', { def: { shape: 'capsule', radius: 1, height: 3, ...collider } }],
  [simulation, 'addCollider', { def: { shape: 'plane', normal: point } }],
  [simulation, 'addCollider', { def: { shape: 'box', size: point } }],
  [
    simulation,
    'addCollider',
    { def: { shape: 'heightfield', heights: [0, 1, 0, 1], points: [2, 2], size: [1, 1] } },
  ],
  [simulation, 'addCollider', { def: { shape: 'mesh', mesh: surface } }],
  [
    simulation,
    'addCollider',
    { def: { shape: 'tetrahedron', vertices: [point, [1, 0, 0], [0, 1, 0], [0, 0, 1]] } },
  ],
  [simulation, 'addAnchor', { def: pose }],
  [simulation, 'attach', { def: { a: { to: flag, point }, b: { to: anchor, point }, ...tie } }],
  [attachment, 'set', { def: tie }],
  [simulation, 'addWind', { def: wind }],
  [
    simulation,
    'raycast',
    { origin: point, direction: point, filter: { mask: 1, maxDistance: 1, ignore: [flag] } },
  ],
  [simulation, 'cut', { a: point, b: point, c: point, filter: { mask: 1 } }],
  [simulation, 'on', { event: 'tear', listener: () => {} }],
  [simulation, 'snapshot', { def: { standalone: true } }],
  [simulation, 'restore', { snapshot: simulation.snapshot() }],
  [flag, 'particleOf', { vertex: 0 }],
  [flag, 'vertexOf', { particle: 0 }],
  ...['positions', 'velocities', 'drawnPositions', 'drawnNormals'].map((name): any => [
    flag,
    name,
    { out: flag.positions() },
  ]),
  [flag, 'setPositions', { xyz: [...flag.positions()] }],
  [flag, 'applyImpulse', { impulse: point, at: { point, radius: 1 } }],
  [flag, 'applyAngularImpulse', { impulse: point }],
  [flag, 'teleport', pose],
  [flag, 'addMarker', { point }],
  [flag, 'pin', { selection: [1], anchor }],
  [flag, 'unpin', { selection: { particles: [1] } }],
  [flag, 'set', { def: cloth }],
  [jelly, 'set', { def: solid }],
  [jelly, 'removePiece', { particle: 0 }],
  [anchor, 'moveTo', pose],
  [anchor, 'track', pose],
  [anchor, 'teleport', pose],
  [flag, 'setSkin', { def: { anchor, maxDistance: 1, backstop: 1 } }],
  [balloon, 'moveSkinTo', { positions: Array(18).fill(1), normals: Array(18).fill(1) }],
  [ball, 'set', { def: { radius: 1, ...collider } }],
  [breeze, 'set', { def: wind }],
  [breeze, 'gust', { def: { velocity: point, duration: 1, delay: 1, frontSpeed: 5, from: point } }],
  [simulation, 'blast', { def: { center: point, radius: 1, speed: 5, duration: 1 } }],
  [breeze, 'velocityAt', { point }],
];
/** These take Infinity, and so the null that JSON makes of it. */
const UNLIMITED =
  /^(structural|shear|bending|maxStretch|(volumeS|s)tiffness|breakForce|length|maxDistance|backstop|frontSpeed|yieldStrain)$/;
const NONSENSE = [NaN, -Infinity, 'seven', Symbol('odd'), 1n];
const INDICES = /^(indices|tetrahedra|pins|selection|particles|vertex|particle)$/;

/** Each way of making a value invalid, with the name that the refusal must give. */
function* invalidVariants(value, name: string): Generator<[unknown, string]> {
  for (const nonsense of NONSENSE) yield [nonsense, name];
  if (name !== 'region' && !value?.maxDistance && !UNLIMITED.test(name)) yield [null, name];
  if (typeof value === 'number' && INDICES.test(name))
    for (const index of [-1, 0.5, 1e6]) yield [index, name];
  if (Array.isArray(value)) {
    for (const [item] of invalidVariants(value.at(-1), name)) yield [value.with(-1, item), name];
  } else if (value?.constructor === Object) {
    yield [{ ...value, colour: 1 }, 'colour'];
    for (const [key, field] of Object.entries(value))
      for (const [item, named] of invalidVariants(field, key)) yield [{ ...value, [key]: item }, named];
  }
}

function refusalOf(act): billow.BillowError {
  try {
    act();
  } catch (error) {
    if (error instanceof billow.BillowError) return error;
    throw error;
  }
  throw new Error('It was accepted');
}

test.each(CALLS.map((call) => [call[1], ...call] as const))(
  '%s refuses each bad value by name',
  (_, owner, name, named) => {
    const before = simulation.snapshot();
    const valid = Object.values(named);
    Object.keys(named).forEach((argument, place) => {
      for (const [value, field] of invalidVariants(valid[place], argument)) {
        const { message } = refusalOf(() => owner[name](...valid.with(place, value)));
        expect(message).toMatch(new RegExp(`${name}: .*${field}`));
      }
    });
    expect(digest(simulation.snapshot())).toBe(digest(before));
    owner[name](...valid);
    simulation.restore(before);
  },
);

function* membersOf(handle): Generator<string> {
  for (
    let level = Object.getPrototypeOf(handle);
    level !== Object.prototype;
    level = Object.getPrototypeOf(level)
  )
    yield* Object.getOwnPropertyNames(level).filter(
      (name) => !/^(constructor|alive|remove|dispose)$/.test(name),
    );
}

test('every member of a removed handle, or of a disposed simulation, is refused', () => {
  const [removed, disposed] = [buildYard(), buildYard()];
  const { simulation: survivor, ...handles } = removed;
  for (const handle of [...Object.values(handles), ...Object.values(handles)]) handle.remove();
  disposed.simulation.dispose();
  disposed.simulation.dispose();
  for (const handle of [...Object.values(handles), ...Object.values(disposed)]) {
    expect(handle.alive).toBe(false);
    for (const name of membersOf(handle)) expect(refusalOf(() => handle[name]()).code, name).toBe('removed');
  }
  const cloth = survivor.addCloth({ mesh: surface });
  expect(refusalOf(() => cloth.pin([0], removed.anchor)).message).toMatch(/anchor has been removed/);
  expect(refusalOf(() => cloth.pin([0], anchor)).message).toMatch(/anchor must be .* of this simulation/);
});
