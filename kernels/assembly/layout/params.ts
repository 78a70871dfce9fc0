/** A body's settings, which the systems copy from its components. Units are those of the public fields. */
import { BodyKind } from '../../../components/enums';

@unmanaged
export class ParamsRecord {
  gravity: v128;
  /** Of each spring family, in N/m for a weight of 1. A solid's first is its shear modulus. */
  familyStiffness: v128;
  /** A solid's. Cloth and ropes have 1, and a scaled `particles.rest`. */
  restScale: v128;
  kind: BodyKind;
  density: f32;
  damping: f32;
  thickness: f32;
  friction: f32;
  /** Air density times the drag coefficients, in kg/m³. */
  drag: f32;
  skinDrag: f32;
  flexuralRigidity: f32;
  maxStretch: f32;
  stiffness: f32;
  volumeStiffness: f32;
  yieldStrain: f32;
  creep: f32;
  /** Of the dampers beside the springs: their viscosity over the springs' stiffness, in s. */
  relaxationTime: f32;
  pressure: f32;
  /** 0 where it cannot tear. */
  tearRatio: f32;
  iterations: u32;
  /** A tick, and the substep that the constraints were cooked for, in s. */
  tick: f32;
  step: f32;
  /** In Hz. */
  springBack: f32;
  forceSprings: bool;
  useTethers: bool;
}
