/** A new user's game. example.ts is the README's first example, word for word, and finds its meshes as globals. */
import './game.js';
import './example.ts';
import { BillowError } from 'billow-physics';
import { createMaterial } from 'billow-physics/babylon';
import { watchFlag } from './flag.js';

const { scene, flagMesh } = globalThis;

globalThis.play = async () => {
  flagMesh.material = createMaterial(scene, { kind: 'diffuse', color: '#ff0000' });
  await scene.whenReadyAsync();
  scene.getEngine().getDeltaTime = () => 1000 / 30;
  return watchFlag(
    () => scene.render(),
    () => createMaterial(scene, { kind: 'velvet' }),
    BillowError,
  );
};
