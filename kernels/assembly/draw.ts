/** What a renderer needs: blended positions, smooth normals and bounds. */
import { isPresent } from './cook/masses';
import { BodyRecord } from './records';
import { add, addAt, addProduct, cross, dot, greater, lesser, scale, splat, sub, vector } from './vector';

/** drawn = position − lag × (position − start) + shift. */
export function blend(body: BodyRecord): void {
  const shift = body.drawnShift;
  const back = splat(body.lag);
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
    const position = body.position[p];
    body.drawn[p] = add(addProduct(position, sub(body.start[p], position), back), shift);
  }
}

/** Finds the drawn bounds, and each particle's normal as the mean of its triangles', weighted by area. */
export function shade(body: BodyRecord): void {
  const drawn = body.drawn;
  const normals = body.normals;
  const triangles = body.triangles;
  normals.fillBytes(0, body.particleCount);
  for (let corner: u32 = 0, end = body.triangleCount * 3; corner < end; corner += 3) {
    const a = triangles[corner];
    const b = triangles[corner + 1];
    const c = triangles[corner + 2];
    const normal = cross(sub(drawn[b], drawn[a]), sub(drawn[c], drawn[a]));
    addAt(normals.addressOf(a), normal);
    addAt(normals.addressOf(b), normal);
    addAt(normals.addressOf(c), normal);
  }
  let lower = splat(f32.MAX_VALUE);
  let upper = splat(-f32.MAX_VALUE);
  for (let p: u32 = 0, count = body.particleCount; p < count; p++) {
    const squared = dot(normals[p], normals[p]);
    normals[p] =
      squared > 1e-36 && squared < f32.MAX_VALUE
        ? scale(normals[p], 1 / sqrt<f32>(squared))
        : vector(0, 1, 0);
    if (!isPresent(body, p)) continue;
    lower = lesser(lower, drawn[p]);
    upper = greater(upper, drawn[p]);
  }
  const empty = f32x4.gt(lower, upper);
  body.drawnLower = v128.andnot(lower, empty);
  body.drawnUpper = v128.andnot(upper, empty);
}
