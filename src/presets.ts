import type { Cord, Fabric, Solid, Surface } from './types/materials.js';

const surface: Surface = { damping: 0.5, thickness: 0.005, friction: 0.5, drag: 1.17, skinDrag: 0.03 };

function fabric(
  fields: Pick<Fabric, 'density' | 'structural' | 'shear' | 'flexuralRigidity'> & Partial<Fabric>,
): Readonly<Fabric> {
  return Object.freeze({ ...surface, bending: 0, maxStretch: 1.1, internalDamping: 0.03, ...fields });
}

function solid(fields: Omit<Solid, keyof Surface> & Partial<Surface>): Readonly<Solid> {
  return Object.freeze({ ...surface, damping: 0.05, yieldStrain: Infinity, creep: 200, ...fields });
}

function cord(fields: Omit<Cord, keyof Surface> & Partial<Surface>): Readonly<Cord> {
  return Object.freeze({ ...surface, damping: 0.3, ...fields });
}

/** Ready-made fabrics. They bend by hinges, which unlike bending springs do not depend on the resolution. */
export const fabrics: Readonly<
  Record<'silk' | 'cotton' | 'denim' | 'leather' | 'knit' | 'rubber', Readonly<Fabric>>
> = Object.freeze({
  silk: fabric({
    density: 0.06,
    structural: 1500,
    shear: 1.5,
    flexuralRigidity: 1e-6,
    friction: 0.25,
    thickness: 0.004,
  }),
  cotton: fabric({ density: 0.2, structural: 2000, shear: 20, flexuralRigidity: 2.1e-5 }),
  denim: fabric({
    density: 0.4,
    structural: 4000,
    shear: 80,
    flexuralRigidity: 1.2e-4,
    friction: 0.6,
    maxStretch: 1.05,
  }),
  leather: fabric({
    density: 0.8,
    structural: 8000,
    shear: 1000,
    flexuralRigidity: 1.5e-3,
    friction: 0.7,
    damping: 0.8,
    maxStretch: 1.05,
  }),
  knit: fabric({
    density: 0.19,
    structural: 25,
    shear: 6,
    flexuralRigidity: 1.4e-5,
    friction: 0.6,
    maxStretch: 1.8,
  }),
  rubber: fabric({
    density: 0.4,
    structural: 150,
    shear: 75,
    flexuralRigidity: 2e-4,
    friction: 1,
    damping: 0.15,
    maxStretch: Infinity,
  }),
});

/** Ready-made solids. */
export const solids: Readonly<Record<'jelly' | 'rubber' | 'foam' | 'clay', Readonly<Solid>>> = Object.freeze({
  jelly: solid({ density: 1000, stiffness: 8e4, volumeStiffness: 4e5, viscosity: 600 }),
  rubber: solid({ density: 1100, stiffness: 1e6, volumeStiffness: 2e7, viscosity: 2000, friction: 1 }),
  foam: solid({ density: 40, stiffness: 2.5e4, volumeStiffness: 1.5e4, viscosity: 400, friction: 0.8 }),
  clay: solid({
    density: 1600,
    stiffness: 5e5,
    volumeStiffness: 5e6,
    viscosity: 4000,
    friction: 0.9,
    yieldStrain: 0.03,
  }),
});

/** Ready-made cords: 4 mm cotton string, 12 mm polyester rope, 6 mm steel chain and 10 mm shock cord. */
export const cords: Readonly<Record<'string' | 'rope' | 'chain' | 'bungee', Readonly<Cord>>> = Object.freeze({
  string: cord({ thickness: 0.002, density: 0.008, stiffness: 1e4, flexuralRigidity: 2e-6 }),
  rope: cord({ thickness: 0.006, density: 0.1, stiffness: 4e5, flexuralRigidity: 2e-4 }),
  chain: cord({ thickness: 0.01, density: 0.8, stiffness: Infinity, flexuralRigidity: 0, friction: 0.4 }),
  bungee: cord({ thickness: 0.005, density: 0.07, stiffness: 200, flexuralRigidity: 1e-4, friction: 0.8 }),
});
