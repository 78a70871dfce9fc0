/** The playground's `parade` as it opens, against twenty of its knights that an earlier build simulates in full. */
import { ArcRotateCamera } from '@babylonjs/core/Cameras/arcRotateCamera.js';
import { NullEngine, NullEngineOptions } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createKnight } from '../../playground/extras/knight.js';
import { createClothes, dress, KNIGHTS, LEVELS, place, VIEW } from '../../playground/extras/knight-parade.js';
import { costsOf, RENDERERS } from './characters.js';
import type { Entry } from './parade.js';

const FULL_KNIGHTS = 20;
/** The playground's, in rad. */
const FIELD_OF_VIEW = 0.6;

/** With no build, the clothes are only meshes. */
async function start(entry: Entry | undefined, count: number, levels?: typeof LEVELS): Promise<() => void> {
  const engine = new NullEngine({ ...new NullEngineOptions(), renderWidth: 1280, renderHeight: 720 });
  engine.getDeltaTime = () => 1000 / 60;
  const scene = new Scene(engine);
  const [alpha, beta] = [VIEW.azimuth - 90, 90 - VIEW.elevation].map((degrees) => (degrees * Math.PI) / 180);
  const radius = VIEW.size[1] / 2 / Math.tan(FIELD_OF_VIEW / 2);
  new ArcRotateCamera('camera', alpha, beta, radius, Vector3.FromArray(VIEW.center), scene).fov =
    FIELD_OF_VIEW;
  const billow = entry?.enableBillow(scene);
  const knights = Array.from({ length: count }, (_, index) => {
    const knight = createKnight(scene);
    const clothes = createClothes(knight);
    if (billow) dress(billow, knight, clothes, levels);
    place(knight, index, 0);
    billow?.teleport(knight.mesh);
    return knight;
  });
  let time = 0;
  return () => {
    time += 1 / 60;
    knights.forEach((knight, index) => place(knight, index, time));
    scene.render();
  };
}

/** In ms a frame, less that of the same meshes unbound: this build's, and then the earlier one's. */
export async function raceParade(entry: string): Promise<number[]> {
  const earlier: Entry = await import(new URL('babylon/index.js', entry).href);
  const parades = [
    start(undefined, KNIGHTS),
    start(RENDERERS.babylon[1], KNIGHTS, LEVELS),
    start(undefined, FULL_KNIGHTS),
    start(earlier, FULL_KNIGHTS),
  ];
  const [current, bare, full] = await costsOf(parades, FULL_KNIGHTS);
  return [current, full - bare].map((cost) => cost * FULL_KNIGHTS);
}
