/** The tolerances of solids: kernels/assembly/cook/solid/ and solve/solid/. */
import type { f32, u32 } from './types.js';

// Cells

/** A cell's hourglass stiffness is this times μ V / r², for a mean square radius r². A beam of cubes then bends as it should. */
export const HOURGLASS_STIFFNESS: f32 = 0.3125;
/**
 * Past an amplitude of this fraction of the cell's radius, hourglass modes are `HOURGLASS_STIFFENING` times as stiff. F does
 * not see them, so nothing else keeps a squashed cell's tetrahedra from turning inside out.
 */
export const LINEAR_HOURGLASS_RANGE: f32 = 0.14;
export const HOURGLASS_STIFFENING: f32 = 3;
/** How much of that the bound on ω allows for. The room that it keeps for dampers and λ has the rest. */
export const BOUND_HOURGLASS_STIFFENING: f32 = 2;
/** A cell whose corners are within this fraction of its edges from those of a box is a box, but for rounding. */
export const BOX_TOLERANCE: f32 = 3e-5;
/** Five tetrahedra are a cube, perhaps a distorted one, if the outer four have half the middle one's volume to within this. */
export const CUBE_VOLUME_TOLERANCE: f32 = 0.01;
/** A corner's squared gradient counts as at least this fraction of its cell's mean, so that every corner has some mass. */
export const MIN_GRADIENT_FRACTION: f32 = 1 / 16;
/** The fraction of a piece's mass that may move to the corners of its slivers, which then need no more substeps than the rest. */
export const SLIVER_MASS_FRACTION: f32 = 0.05;
/** A piece's centre of mass that is within this fraction of its radius from the true one is there, but for rounding. */
export const CENTER_TOLERANCE: f32 = 1e-4;
/** The greatest fraction by which a mass changes to bring it there. Masses stay positive, and the substeps much as they were. */
export const MAX_CENTERING: f32 = 0.5;
/** The fraction of a solid's stiffness that it may lose in the cells that are still too stiff for the rest's substep. */
export const SLIVER_STIFFNESS_FRACTION: f32 = 0.02;
/** A cell under this fraction of the mean volume counts for less when the body's stretch is judged. */
export const SLIVER_VOLUME_FRACTION: f32 = 0.25;

// Stability

/** The greatest ω² h² of a cell, with its damping. Symplectic Euler is stable up to 4. */
export const MAX_CELL_PHASE_SQUARED: f32 = 3.6;
/** The least relaxation time, in substeps. It stops the ringing of single cells, and leaves a body's wobble. */
export const MIN_RELAXATION: f32 = 0.1;
/** The greatest relaxation time, in radians of the body's slowest wobble. That wobble is then overdamped. */
export const MAX_RELAXATION_PHASE: f32 = 2.5;
/** The most that the dampers may add to a cell's stiffness, as a multiple of it, where that costs substeps. */
export const MAX_DAMPER_STIFFNESS: f32 = 3;
/** Lamé's λ over Young's modulus at a Poisson's ratio of 1/3. Substeps are taken for no more: the whole volume has the rest. */
export const PAID_LAMBDA: f32 = 0.75;
/** The same at a ratio of 0.2, below which a cell is softened instead. */
export const LEAST_LAMBDA: f32 = 0.2778;
/** The same at a ratio of 0.45, the most that a cell gets. Its dampers go with μ, and a greater λ would ring for ever. */
export const MOST_LAMBDA: f32 = 3;
/** The greatest Λ of a cell, as a multiple of the bulk modulus. It bounds the pressure in a crushed cell. */
export const MAX_CRUSH_STIFFENING: f32 = 20;
/** The whole volume is left to the cells where they lack less than this fraction of their bulk modulus. */
export const MIN_BULK_DEFICIT: f32 = 0.05;
/** The fraction of the last substep's change of volume by others that the whole volume expects again. */
export const VOLUME_FORESIGHT: f32 = 0.8;
/** How fast a new cell or piece goes to its rest volume, as a fraction of that in a second: far slower than it vibrates.
 * One that is over by more than half goes as much faster. */
export const VOLUME_RELEASE_RATE: f32 = 2;
/** The fraction of its strength that a weakened cell regains in a second once it has relaxed: too fast for a body to be seen to sag. */
export const STRENGTH_RECOVERY_RATE: f32 = 20;
/** A cell with an energy under this times μ V has relaxed, and is not weakened. That is a strain of 1%. */
export const SMALL_STRAIN_SQUARED: f32 = 1e-4;
/** The square of the stretch past which the volume's pressure is lowered: it would buckle the surface. */
export const TAUT_STRETCH_SQUARED: f32 = 4;
/** The square of the stretch past which a body is calmed: the bound on ω is for moderate strains. */
export const WILD_STRETCH_SQUARED: f32 = 9;
/** The least fraction of its speed that a calmed body keeps in a substep. To take more would make explicit forces unstable. */
export const CALMED_SPEED_FRACTION: f32 = 0.9;
/** A body is crushed while this fraction of it is under half its rest volume. A few slivers flat on the floor do not count. */
export const CRUSHED_CELL_FRACTION: f32 = 0.01;
/**
 * How fast a crushed body may spring back, in m/s. Unchecked, a flattened cube jumps tens of metres. It is absolute
 * because the height of the jump, v² / 2g, does not depend on the body.
 */
export const VOLUME_RECOVERY_SPEED: f32 = 1;

/**
 * A part of a solid is thin up to this many cells, or contact gaps. A squash can bring its two sides within the gap of one
 * another, and they are too near at rest to have met from outside.
 */
export const THIN_PART_SPAN: f32 = 2;

// Changes of settings

/**
 * A body of size L grows or shrinks by at most √(this / L) of itself in a second, in m/s². It is a quarter of g, so a body on
 * the floor stops growing at a speed that lifts it by L / 32, whatever its size.
 */
export const GROWTH_ACCELERATION: f32 = 2.5;
/** How fast a solid stiffens, in 1/s. A jelly's wobble dies faster than this feeds it. */
export const STIFFENING_RATE: f32 = 15;
/** A solid stiffens from no less than this modulus over density, in m²/s². That bears a millimetre of its own height. */
export const LEAST_EASED_STIFFNESS: f32 = 0.01;
/** Past this multiple of `stiffness`, `volumeStiffness` holds too little energy to be eased. */
export const RIGID_VOLUME_RATIO: f32 = 100;

// Dents

/** The greatest norm of a dent's G. A cell can be dented to half its length, and past that it is elastic. */
export const MAX_DENT: f32 = 4;
/** A dent stiffens a cell by the norm of G. A solid that yields takes substeps for this norm, and past it μ is lowered. */
export const PAID_DENT: f32 = 2;
/** The greatest fraction of the strain past the yield that becomes a dent in a substep. The strain is a substep old. */
export const MAX_FLOW: f32 = 0.25;
/** A cell under the root of this fraction of its volume does not yield: its shape says little. */
export const MIN_YIELDING_VOLUME_SQUARED: f32 = 0.1;
/** Steps of Newton's method, or of a fixed point, that bring each of the solids' small problems to rounding. */
export const REFINEMENTS: u32 = 4;
