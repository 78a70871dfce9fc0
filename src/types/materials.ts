/** What cloth, solids and ropes have in common. Each field's default is its preset's. */
export interface Surface {
  /** How fast any motion dies away, falling included, in 1/s. */
  damping: number;
  /** The distance kept from a collider, in m. Two layers keep at least twice that. */
  thickness: number;
  /** Coulomb coefficient, with no unit. A pair uses the geometric mean. */
  friction: number;
  /** Air drag coefficient across a face, with no unit. */
  drag: number;
  /** Air drag coefficient along a face, with no unit. */
  skinDrag: number;
}

/** What cloth is made of. Each field's default is that of `fabrics.cotton`. */
export interface Fabric extends Surface {
  /** In kg/m². */
  density: number;
  /** Springs to the next point, in N/m a spring. 0 leaves the family out; Infinity is rigid. */
  structural: number;
  /** Springs along both diagonals, in N/m a spring. 0 leaves the family out; Infinity is rigid. */
  shear: number;
  /** A grid's springs to the point after next, in N/m a spring. 0 leaves the family out; Infinity is rigid. */
  bending: number;
  /** Resistance to bending, by hinges between triangles, in N·m. 0 leaves them out. */
  flexuralRigidity: number;
  /**
   * The ratio of its rest length past which a spring stiffens. A heavy load in one spot or a fast collider
   * still stretches it farther. Infinity is no cap. It never prevents a tear.
   */
  maxStretch: number;
  /**
   * Friction inside the cloth, as its viscosity over its stiffness, in s. It calms stretching and shearing without
   * slowing a fall or a swing. Force springs have none.
   */
  internalDamping?: number;
}

/** What a soft body is made of. Each field's default is that of `solids.jelly`. */
export interface Solid extends Surface {
  /** In kg/m³. */
  density: number;
  /** Young's modulus, in Pa. */
  stiffness: number;
  /** Added to a bulk modulus of ⅔ `stiffness`, in Pa. 0 gives a Poisson's ratio of 1/4, and Infinity keeps the volume. */
  volumeStiffness: number;
  /** Damps wobbling without slowing a fall or a spin, in Pa·s. */
  viscosity: number;
  /** The strain past which its shape changes for good, at the same volume, with no unit. Infinity never dents. */
  yieldStrain?: number;
  /** How fast the strain past `yieldStrain` becomes a dent, in 1/s. */
  creep?: number;
}

/** What a rope is made of. Its `thickness` is its radius. Each field's default is that of `cords.rope`. */
export interface Cord extends Surface {
  /** In kg/m. */
  density: number;
  /** The force that would double its length, in N. Infinity is inextensible. */
  stiffness: number;
  /** Resistance to bending away from its rest shape, in N·m². 0 is limp, like a chain. */
  flexuralRigidity: number;
}
