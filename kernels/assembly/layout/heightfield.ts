/**
 * A height field, cooked for contact. Point (i, j) is the i-th along x and the j-th along z. Its cell reaches to
 * (i + 1, j + 1), and is cut into two triangles from (i + 1, j) to (i, j + 1).
 */
import { List, Rows } from '../memory';

/** Bounds on a square of cells. */
@unmanaged
export class TileRecord {
  /** The greatest height, in m. */
  top: f32;
  /** The most that the surface turns down at an edge or a point, in rad. */
  bend: f32;
}

@unmanaged
export class HeightfieldRecord {
  /** Where point (0, 0) lies, and a cell's sides and their inverses. All have y = 0. */
  origin: v128;
  spacing: v128;
  inverseSpacing: v128;
  /** The greatest i and j. */
  lastI: i32;
  lastJ: i32;
  heights: List<f32>;
  /** A quadtree, as in a maximum mipmap (Tevs, Ihrke and Seidel 2008): a tile of level n is 2ⁿ cells wide. */
  levels: List<Rows<TileRecord>>;
}
