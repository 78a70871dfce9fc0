import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { expect, it } from 'vitest';
import { animate } from '../../playground/extras/knight-animation.js';
import { createKnight } from '../../playground/extras/knight.js';
import { runExample } from '../support/examples.js';
import { stage, triangles, worldVertices } from './stage.js';

function edgeLengths(mesh: any) {
  const points = worldVertices(mesh);
  return triangles(mesh).flatMap((corners) =>
    corners.map((corner, k) => Vector3.Distance(points[corner], points[corners[(k + 1) % 3]])),
  );
}

it("stretches no edge of the manual's cape and skirt by 30%, through the knight's sprint and spin", async () => {
  const { scene, engine, billow, frames } = stage();
  engine.getCaps().maxVertexUniformVectors = 1024;
  const knight = createKnight(scene);
  const { mesh: hero, head: neck, chest, hips } = knight;
  const declared = { billow, hero, neck, chest, hips };
  const garments = await runExample('docs/characters.md', 'CreateCylinder', declared, ['cape', 'skirt']);
  const rest = garments.map(edgeLengths);
  animate(knight, 0);
  billow.teleport(hero);

  const worst = [0, 0];
  frames(9 * 60, 1 / 60, (frame) => {
    garments.forEach((garment: any, i: number) => {
      worst[i] = Math.max(worst[i], ...edgeLengths(garment).map((length, edge) => length / rest[i][edge]));
    });
    animate(knight, frame / 60);
  });
  for (const ratio of worst) expect(ratio).toBeLessThan(1.3);
  const toWearer = (garment: any) =>
    Vector3.Distance(worldVertices(garment)[0], hips.getAbsolutePosition(hero));
  for (const garment of garments) expect(toWearer(garment)).toBeLessThan(1);
});
