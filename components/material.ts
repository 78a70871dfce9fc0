/** The fields of `Fabric`, `Solid` and `Cord`, in their public units. The defaults are the presets in `src/presets.ts`. */
import { BodyKind } from './enums.js';
import { Accept, setting, Stale } from './schema.js';
import type { Component } from './schema.js';

/** Some of these may be infinite, so a snapshot's values get the input check and no other. */
const shared = { saved: Infinity };
const stiffness = { saved: Infinity, stale: Stale.pins };
const fabric = { ...stiffness, only: BodyKind.cloth };
const solid = { ...stiffness, only: BodyKind.softBody };
const cord = { ...stiffness, only: BodyKind.rope };

/** Those without `kernel` reach the kernels through a formula, in `systems/prepare/cook.ts`. */
export const Material = {
  damping: setting(Accept.number(0, 1e6), { ...shared, kernel: true, stale: Stale.params }),
  thickness: setting(Accept.number(0, 100), { ...shared, kernel: true }),
  friction: setting(Accept.number(0, 1e3), { ...shared, kernel: true, stale: Stale.params }),
  drag: setting(Accept.number(0, 1e3), shared),
  skinDrag: setting(Accept.number(0, 1e3), shared),
  density: setting(Accept.number(1e-6, 1e6), { ...shared, kernel: true }),
  structural: setting(Accept.number(0, Infinity), fabric),
  shear: setting(Accept.number(0, Infinity), fabric),
  bending: setting(Accept.number(0, Infinity), fabric),
  flexuralRigidity: setting(Accept.number(0), { ...fabric, kernel: true }),
  maxStretch: setting(Accept.number(1, Infinity), { ...fabric, stale: Stale.params }),
  stiffness: setting(Accept.number(0, 1e12), { ...solid, kernel: true }),
  volumeStiffness: setting(Accept.number(0, Infinity), { ...solid, kernel: true }),
  viscosity: setting(Accept.number(0), solid),
  internalDamping: setting(Accept.number(0, 1e3), fabric),
  axialRigidity: setting(Accept.number(1e-6, Infinity), { ...cord, option: 'stiffness' }),
  cordRigidity: setting(Accept.number(0), { ...cord, option: 'flexuralRigidity' }),
  yieldStrain: setting(Accept.number(0, Infinity), { ...solid, kernel: true }),
  creep: setting(Accept.number(0), { ...solid, kernel: true, stale: Stale.params }),
} satisfies Component;
