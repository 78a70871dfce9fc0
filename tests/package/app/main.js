/** A new user's game. example.ts is the README's first example, word for word, and finds its meshes as globals. */
import './game.js';
import './example.ts';
import { BillowError } from 'billow-physics';
import { createMaterial } from 'billow-physics/babylon';

const { scene, flagMesh } = globalThis;

function redPixels() {
  const context = new globalThis.OffscreenCanvas(320, 200).getContext('2d');
  context.drawImage(scene.getEngine().getRenderingCanvas(), 0, 0);
  const { data } = context.getImageData(0, 0, 320, 200);
  return data.filter((red, at) => at % 4 === 0 && red > data[at + 1] + 40).length;
}

globalThis.play = async () => {
  flagMesh.material = createMaterial(scene, { kind: 'diffuse', color: '#ff0000' });
  const before = [...flagMesh.getVerticesData('position')];
  await scene.whenReadyAsync();
  scene.getEngine().getDeltaTime = () => 1000 / 30;
  for (let frame = 0; frame < 20; frame++) scene.render();
  const after = flagMesh.getVerticesData('position');
  const moves = before.map((value, at) => Math.abs(after[at] - value));

  let sharesErrors = false;
  try {
    createMaterial(scene, { kind: 'velvet' });
  } catch (error) {
    sharesErrors = error instanceof BillowError;
  }
  return { moved: Math.max(...moves), redPixels: redPixels(), sharesErrors };
};
