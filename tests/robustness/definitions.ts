/** Random definitions as plain data: of the sizes that games use, or over the whole range that Billow accepts. */
import fc from 'fast-check';
import { cords, fabrics, solids } from '../../src/index.js';

export const between = (least, most) =>
  fc.integer({ min: 0, max: 1000 }).map((step) => Math.min(most, least + ((most - least) * step) / 1000));
export const triple = (part) => fc.tuple(part, part, part);
export const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
export const all = (fields) => fc.record(fields, { noNullPrototype: true });
export const both = (...parts) => fc.tuple(...parts).map((values) => Object.assign({}, ...values));
export const index = fc.nat(1000);

/** Every power of ten is as likely as any other, and both ends turn up often. */
function decades(least, most) {
  const top = Math.min(most, 1e15);
  const spread = between(Math.log10(least || 1e-9), Math.log10(top)).map((power) => 10 ** power);
  return fc.oneof(
    fc.constantFrom(least, most),
    spread.map((value) => Math.max(least, Math.min(most, value))),
  );
}

/** `wild` takes each number, one time in three, from the whole of its range. */
export function definitions(wild: boolean) {
  const number = (usual: [number, number], whole: [number, number], signed = false) => {
    const magnitude = decades(...whole);
    const any = signed
      ? fc.tuple(magnitude, fc.boolean()).map(([size, up]) => (up ? size : 0 - size))
      : magnitude;
    return wild ? fc.oneof({ arbitrary: between(...usual), weight: 2 }, any) : between(...usual);
  };
  const vector = (usual, most) => triple(number([-usual, usual], [0, most], true));
  const point = vector(0.6, 1e9);
  const velocity = vector(3, 1e4);
  const length = number([0.05, 0.8], [1e-6, 1e6]);
  const rotation = fc.tuple(between(-1, 1), between(-1, 1), between(-1, 1), between(0.1, 1));
  const stiffness = number([0, 3000], [0, Infinity]);
  const friction = number([0, 1], [0, 1e3]);
  const filter = { layer: fc.constantFrom(1, 1, 2, 0, -1), mask: fc.constantFrom(-1, 0xffffffff, 1, 2, 0) };
  const recipe = (...kinds) =>
    all({
      kind: fc.constantFrom(...kinds),
      size: number([0.3, 1.2], [1e-3, 1e4]),
      points: triple(fc.integer({ min: 2, max: 7 })),
    });
  const surface = {
    damping: number([0, 2], [0, 1e6]),
    thickness: number([0, 0.05], [0, 100]),
    friction,
    drag: number([0, 2], [0, 1e3]),
    skinDrag: number([0, 0.1], [0, 1e3]),
  };
  const body = {
    tearing: fc.oneof(fc.boolean(), number([1.05, 3], [1.000001, 1e9])),
    selfCollision: fc.constantFrom(false, true, 'surface'),
    enabled: fc.constantFrom(true, true, true, false),
    inertia: between(0, 1),
    blend: fc.constantFrom(0, 0.5, 1, 1),
    springBack: number([0, 20], [0, 1e3]),
    substeps: fc.constantFrom(null, null, 1, 3, 14),
    gravityScale: number([-1, 2], [0, 1e3], true),
    restScale: fc.oneof({ arbitrary: fc.constant(1), weight: 3 }, number([0.8, 1.3], [0.1, 10])),
    ...filter,
  };
  const fabric = some({
    ...surface,
    density: number([0.05, 1], [1e-6, 1e6]),
    structural: stiffness,
    shear: stiffness,
    bending: stiffness,
    flexuralRigidity: number([0, 1e-3], [0, 1e9]),
    internalDamping: number([0, 0.1], [0, 1]),
    maxStretch: number([1, 2], [1, Infinity]),
  });
  const solid = some({
    ...surface,
    density: number([30, 2000], [1e-6, 1e6]),
    stiffness: number([1e3, 1e6], [0, 1e12]),
    volumeStiffness: number([1e3, 1e7], [0, Infinity]),
    viscosity: number([0, 2000], [0, 1e9]),
    yieldStrain: number([0.01, 0.5], [0, Infinity]),
    creep: number([1, 500], [0, 1e9]),
  });
  const rarely = (usual, rare) => fc.oneof({ arbitrary: fc.constant(usual), weight: 4 }, rare);
  const cloth = some({
    ...body,
    fabric: fc.oneof(fabric, fc.constantFrom(...Object.values(fabrics))),
    springs: rarely('constraint', fc.constant('force')),
    tethers: fc.boolean(),
    pressure: rarely(0, number([0, 200], [0, 1e7])),
  });
  const softBody = some({ ...body, solid: fc.oneof(solid, fc.constantFrom(...Object.values(solids))) });
  const cord = some({
    ...surface,
    density: number([0.005, 1], [1e-6, 1e6]),
    stiffness: number([10, 1e6], [1e-6, Infinity]),
    flexuralRigidity: number([0, 0.1], [0, 1e9]),
  });
  const rope = some({ ...body, cord: fc.oneof(cord, fc.constantFrom(...Object.values(cords))) });
  const pose = some({ position: point, rotation });
  const scale = fc.tuple(number([0.2, 5], [0, 1e6]), number([0.2, 5], [0, 1e6]));
  const start = both(
    pose,
    some({
      velocity,
      densityScale: scale,
      stiffnessScale: scale,
      pins: fc.array(fc.nat(3), { maxLength: 3 }),
    }),
  );
  const shape = fc.oneof(
    all({ shape: fc.constant('sphere'), radius: length }),
    all({ shape: fc.constant('plane'), normal: vector(1, 1e9) }),
    all({ shape: fc.constantFrom('cylinder', 'capsule'), radius: length, height: length }),
    all({ shape: fc.constant('box'), size: triple(length) }),
    all({
      shape: fc.constant('tetrahedron'),
      vertices: fc.array(vector(0.6, 1e6), { minLength: 4, maxLength: 4 }),
    }),
    all({ shape: fc.constant('mesh'), mesh: recipe('grid', 'bag', 'untidy') }),
    all({
      shape: fc.constant('heightfield'),
      heights: fc.array(number([0, 0.5], [0, 1e9], true), { minLength: 12, maxLength: 12 }),
      points: fc.constantFrom([3, 4], [6, 2]),
      size: fc.tuple(length, length),
    }),
  );
  const free = both(
    all({ mass: number([0.05, 20], [1e-6, 1e9]) }),
    some({ velocity, angularVelocity: velocity, gravityScale: number([0, 2], [0, 1e3], true) }),
  );
  const collider = both(pose, some({ friction, ...filter }), fc.oneof(fc.constant({}), free));
  const wind = some({
    turbulence: number([0, 1], [0, 10]),
    region: fc.oneof(
      fc.constant(null),
      all({ center: point, radius: length }),
      all({ center: point, size: triple(length) }),
    ),
    falloff: number([0, 1], [0, 1e9]),
    seed: fc.integer(),
    shelter: fc.constantFrom(0, 0.5, 1),
  });
  // The work grows with both counts, so their top ends come one at a time.
  const counts = [
    some({ substeps: fc.integer({ min: 1, max: 12 }), iterations: fc.constantFrom(1, 1, 2, 4) }),
  ];
  const most = fc.constantFrom({ substeps: 1000, iterations: 1 }, { substeps: 1, iterations: 1000 });
  const settings = both(
    some({
      gravity: vector(12, 1e4),
      airDensity: number([0, 3], [0, 1e4]),
      tickRate: wild ? fc.oneof(between(30, 240), fc.constantFrom(1, 1e4)) : between(30, 240),
      maxSubsteps: fc.constantFrom(1, 16, 240),
      maxTicks: fc.integer({ min: 1, max: 8 }),
      timeScale: number([0, 2], [0, 1e3]),
      sleeping: fc.boolean(),
      profiling: fc.boolean(),
    }),
    wild ? fc.oneof({ arbitrary: counts[0], weight: 30 }, most) : counts[0],
  );
  return {
    ...{
      number,
      vector,
      point,
      velocity,
      length,
      rotation,
      pose,
      cloth,
      softBody,
      rope,
      shape,
      collider,
      wind,
      settings,
    },
    clothDef: both(all({ mesh: recipe('grid', 'grid', 'bag', 'untidy') }), cloth, start),
    attachment: some({
      length: number([0, 0.5], [0, 1e6]),
      stiffness,
      breakForce: number([1, 500], [0, Infinity]),
    }),
    ropeDef: both(all({ mesh: recipe('line') }), rope, start),
    softBodyDef: both(all({ mesh: recipe('box') }), softBody, start),
  };
}
