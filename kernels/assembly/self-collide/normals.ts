/** A solid's vertex normals, which tell its outside from its inside. */
import { BodyRecord } from '../layout/body';
import { add, cross, normalize, sub, zero } from '../math/vector';
import { growList } from '../memory';

/** Makes a solid's `normals` current, at most once a tick. */
export function updateContactNormals(body: BodyRecord): void {
  const contact = body.contact;
  if (contact.hasNormals) return;
  contact.hasNormals = true;
  const normals = (contact.normals = growList(body, contact.normals, body.particles.count));
  const triangles = body.surface.triangles;
  const vertices = contact.vertices;
  for (let i: u32 = 0; i < contact.vertexCount; i++) normals[vertices[i]] = zero();
  for (let corner: u32 = 0; corner < 3 * body.surface.triangleCount; corner += 3) {
    const a = body.particles.previous[triangles[corner]];
    const normal = cross(
      sub(body.particles.previous[triangles[corner + 1]], a),
      sub(body.particles.previous[triangles[corner + 2]], a),
    );
    for (let k = corner; k < corner + 3; k++) normals[triangles[k]] = add(normals[triangles[k]], normal);
  }
  for (let i: u32 = 0; i < contact.vertexCount; i++) normals[vertices[i]] = normalize(normals[vertices[i]]);
}
