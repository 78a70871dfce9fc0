/** Linear blend skinning, for the bindings: of a skin by its bones, and of a mesh by the particles that carry it. */
import { BodyRecord } from '../layout/body';
import { add, addProduct, cross, normalize, splat, sub, transform, zero } from '../math/vector';
import { List, skip } from '../memory';

/**
 * With M = Σ wⱼ Mⱼ, writes each vertex's M x at `out`, and its M n `toNormal` bytes after that. Returns whether any result
 * differs from what was there.
 *
 * A vertex is two vectors, x and n, and then a joint and a weight for each influence. The last lane of x counts those.
 * `palette` has three axes and a translation for each joint.
 */
export function skinVertices(
  vertices: usize,
  count: u32,
  palette: List<v128>,
  out: usize,
  toNormal: usize,
  stride: usize,
): bool {
  let changes = zero();
  for (; count > 0; count--, out += stride) {
    const point = v128.load(vertices);
    const normal = v128.load(vertices, 16);
    let x = zero();
    let y = x;
    let z = x;
    let shift = x;
    const end = vertices + 32 + 8 * usize(load<f32>(vertices, 12));
    for (vertices += 32; vertices < end; vertices += 8) {
      const matrix = skip(palette, 4 * load<u32>(vertices));
      const weight = splat(load<f32>(vertices, 4));
      x = addProduct(x, matrix[0], weight);
      y = addProduct(y, matrix[1], weight);
      z = addProduct(z, matrix[2], weight);
      shift = addProduct(shift, matrix[3], weight);
    }
    const moved = add(transform(x, y, z, point), shift);
    const turned = transform(x, y, z, normal);
    changes = v128.or(
      changes,
      v128.or(f32x4.ne(moved, v128.load(out)), f32x4.ne(turned, v128.load(out + toNormal))),
    );
    v128.store(out + toNormal, turned);
    v128.store(out, moved);
  }
  return v128.any_true(changes);
}

/**
 * Makes a palette of the drawn particles. Each one's axes are a weighted sum of F = E G over its cells, where E is a
 * tetrahedron's three edges, or a triangle's two and its unit normal. A solid sums the cofactor of F, which turns normals.
 * The translation takes the particle's pivot to where it is drawn.
 *
 * A cell is five vectors: its corners, their weights, and the columns of G.
 */
export function findFrames(
  body: BodyRecord,
  cells: List<v128>,
  cellCount: u32,
  corners: u32,
  pivots: List<v128>,
  palette: List<v128>,
): void {
  const drawn = body.render.positions;
  palette.fillBytes(0, 4 * body.particles.count);
  for (; cellCount > 0; cellCount--, cells = skip(cells, 5)) {
    const particles = changetype<List<u32>>(cells);
    const a = sub(drawn[particles[1]], drawn[particles[0]]);
    const b = sub(drawn[particles[2]], drawn[particles[0]]);
    const c = corners === 3 ? normalize(cross(a, b)) : sub(drawn[particles[3]], drawn[particles[0]]);
    const u = transform(a, b, c, cells[2]);
    const v = transform(a, b, c, cells[3]);
    const w = transform(a, b, c, cells[4]);
    const x = corners === 3 ? u : cross(v, w);
    const y = corners === 3 ? v : cross(w, u);
    const z = corners === 3 ? w : cross(u, v);
    for (let i: u32 = 0; i < corners; i++) {
      const frame = skip(palette, 4 * particles[i]);
      const weight = splat(changetype<List<f32>>(cells)[4 + i]);
      frame[0] = addProduct(frame[0], x, weight);
      frame[1] = addProduct(frame[1], y, weight);
      frame[2] = addProduct(frame[2], z, weight);
    }
  }
  for (let p: u32 = 0; p < body.particles.count; p++, palette = skip(palette, 4))
    palette[3] = sub(drawn[p], transform(palette[0], palette[1], palette[2], pivots[p]));
}
