/** Knights who sprint and spin, in a Babylon scene with no GPU. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createKnight, type Knight } from '../../playground/extras/knight.js';
import { animate, LOOP_DURATION } from '../../playground/extras/knight-animation.js';
import { CAPE } from '../../playground/extras/knight-clothes.js';
import type * as Binding from '../../src/babylon/index.js';

export type Babylon = Pick<typeof Binding, 'enableBillow'>;
export type Dress = (billow: Binding.BillowScene, knight: Knight) => unknown;

Logger.LogLevels = Logger.ErrorLogLevel;

/** Four on the legs, four on the arms, and the hips, chest and head. */
export function addElevenCapsules(billow: Binding.BillowScene, knight: Knight): void {
  const { mesh, hips, chest, head, arms, legs } = knight;
  const capsule = { shape: 'capsule', friction: 0.1 } as const;
  for (const bone of legs.flatMap((leg) => leg.slice(0, 2))) billow.addCollider(mesh, { ...capsule, bone });
  const forCape = { ...capsule, mask: CAPE };
  for (const bone of arms.flatMap((arm) => arm.slice(0, 2))) billow.addCollider(mesh, { ...forCape, bone });
  billow.addCollider(mesh, { ...forCape, bone: hips, to: chest, radius: 0.15 });
  billow.addCollider(mesh, { ...forCape, bone: chest, to: head, radius: 0.14, height: 0.44 });
  billow.addCollider(mesh, { ...forCape, bone: head, radius: 0.13, height: 0.3 });
}

/** Returns a function that renders one frame of 1/60 s. The knights are 20 m apart, and evenly out of step. */
export async function startParade(
  { enableBillow }: Babylon,
  count: number,
  dress: Dress,
): Promise<() => void> {
  const engine = new NullEngine();
  engine.getDeltaTime = () => 1000 / 60;
  const scene = new Scene(engine);
  new FreeCamera('camera', new Vector3(10 * count, 2, -40 * count), scene).setTarget(new Vector3(10 * count));
  const billow = enableBillow(scene);
  const knights = Array.from({ length: count }, () => createKnight(scene));
  for (const knight of knights) await dress(billow, knight);
  const loop = 60 * LOOP_DURATION;
  let frame = 0;
  return () => {
    knights.forEach((knight, i) => {
      const step = (frame + Math.round((i * loop) / count)) % loop;
      animate(knight, step / 60);
      knight.mesh.position.x += 20 * i;
      if (frame === 0 || step === 0) billow.teleport(knight.mesh);
    });
    frame++;
    scene.render();
  };
}
