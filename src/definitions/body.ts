/** Reads a body's settings, and moves them to and from its components. */
import * as v from 'valibot';
import { BodyKind, SelfCollision } from '../../components/enums.js';
import type { RestMesh } from '../../components/topology.js';
import type { BodyState, Settings, State } from '../../systems/state.js';
import { BillowError } from '../errors.js';
import { fabrics, solids } from '../presets.js';
import type { BodyOptions, BodySettings, ClothOptions, SoftBodyOptions } from '../types/body.js';
import type { Fabric, Solid } from '../types/materials.js';
import {
  bits,
  fields,
  flag,
  merge,
  number,
  oneOf,
  optionals,
  quat,
  such,
  vec3,
  velocity,
} from '../validate.js';
import { checkStable } from './stability.js';

const DEFAULT_TEAR_RATIO = 2.5;

const atLeast = (least: number): v.GenericSchema<number> =>
  such(`a number from ${least} to Infinity`, (value) => typeof value === 'number' && value >= least);
const surface = {
  damping: number(0, 1e6),
  thickness: number(0, 100),
  friction: number(0, 1e3),
  drag: number(0, 1e3),
  skinDrag: number(0, 1e3),
  density: number(1e-6, 1e6),
};
const fabric = {
  ...surface,
  structural: atLeast(0),
  shear: atLeast(0),
  bending: atLeast(0),
  flexuralRigidity: number(0),
  maxStretch: atLeast(1),
};
const solid = { ...surface, stiffness: number(0, 1e12), volumeStiffness: atLeast(0), viscosity: number(0) };

const common = {
  tearing: such<boolean | number>('true, false or a finite ratio above 1', (value) =>
    typeof value === 'number' ? value > 1 && Number.isFinite(value) : typeof value === 'boolean',
  ),
  selfCollision: oneOf<boolean | 'surface'>(false, true, 'surface'),
  layer: bits,
  mask: bits,
  enabled: flag,
  inertia: number(0, 1),
};
const cloth = {
  ...common,
  fabric: fields(optionals(fabric)),
  springs: oneOf('constraint', 'force'),
  tethers: flag,
  pressure: number(0, 1e7),
};
const softBody = { ...common, solid: fields(optionals(solid)) };
const start = { position: vec3, rotation: quat, velocity, pins: v.unknown() };

export const clothOptions = fields(optionals(cloth));
export const softBodyOptions = fields(optionals(softBody));
export const clothDef = fields({ ...optionals({ ...cloth, ...start }), mesh: v.unknown() });
export const softBodyDef = fields({ ...optionals({ ...softBody, ...start }), mesh: v.unknown() });

export function defaultBodySettings(mesh: RestMesh): BodySettings {
  const shared = {
    tearing: false,
    selfCollision: false,
    layer: 1,
    mask: 0xffffffff,
    enabled: true,
    inertia: 1,
  };
  return mesh.corners === 3
    ? { ...shared, fabric: fabrics.cotton, springs: 'constraint', tethers: true, pressure: 0 }
    : { ...shared, solid: solids.jelly };
}

/** `changes` over `base`, refused if the result cannot work on this mesh. */
export function mergeBodySettings(
  base: BodySettings,
  { fabric: newFabric, solid: newSolid, ...changes }: BodyOptions & ClothOptions & SoftBodyOptions,
  mesh: RestMesh,
  simulation: Settings,
  call: string,
): BodySettings {
  const settings = merge(base, {
    ...changes,
    fabric: base.fabric && merge(base.fabric, newFabric),
    solid: base.solid && merge(base.solid, newSolid),
  });
  if (settings.pressure && !mesh.closed) {
    throw new BillowError(
      'invalid-mesh',
      `${call}: pressure needs a closed mesh, got ${settings.pressure} for one with open edges`,
    );
  }
  checkStable(settings, mesh, simulation, call);
  return settings;
}

export function writeBodySettings({ tables }: State, { slot }: BodyState, settings: BodySettings): void {
  const { Body, Filter, Material } = tables;
  const { tearing, selfCollision } = settings;
  for (const [name, value] of Object.entries(settings.fabric ?? settings.solid ?? {})) {
    Material[name as keyof typeof Material][slot] = value;
  }
  Body.kind[slot] = settings.fabric ? BodyKind.cloth : BodyKind.softBody;
  Body.enabled[slot] = Number(settings.enabled);
  Body.inertia[slot] = settings.inertia;
  Body.forceSprings[slot] = Number(settings.springs === 'force');
  Body.tethers[slot] = Number(settings.tethers ?? false);
  Body.pressure[slot] = settings.pressure ?? 0;
  Body.tearRatio[slot] = tearing === true ? DEFAULT_TEAR_RATIO : Number(tearing);
  Body.selfCollision[slot] = selfCollision === 'surface' ? SelfCollision.surface : Number(selfCollision);
  Filter.layer[slot] = settings.layer >>> 0;
  Filter.mask[slot] = settings.mask >>> 0;
}

export function readBodySettings({ tables }: State, { slot }: BodyState): BodySettings {
  const { Body, Filter, Material } = tables;
  const material = <T>(names: object): T =>
    Object.fromEntries(
      Object.keys(names).map((name) => [name, Material[name as keyof typeof Material][slot]]),
    ) as T;
  const shared = {
    tearing: Body.tearRatio[slot] === DEFAULT_TEAR_RATIO || Body.tearRatio[slot] || false,
    selfCollision:
      Body.selfCollision[slot] === SelfCollision.surface
        ? ('surface' as const)
        : Body.selfCollision[slot] > 0,
    layer: Filter.layer[slot],
    mask: Filter.mask[slot],
    enabled: Body.enabled[slot] === 1,
    inertia: Body.inertia[slot],
  };
  if (Body.kind[slot] === BodyKind.softBody) return { ...shared, solid: material<Solid>(solid) };
  return {
    ...shared,
    fabric: material<Fabric>(fabric),
    springs: Body.forceSprings[slot] ? 'force' : 'constraint',
    tethers: Body.tethers[slot] === 1,
    pressure: Body.pressure[slot],
  };
}
