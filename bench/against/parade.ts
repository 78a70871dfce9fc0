/** Knights who sprint and spin, in a Babylon scene with no GPU. */
import { FreeCamera } from '@babylonjs/core/Cameras/freeCamera.js';
import { NullEngine } from '@babylonjs/core/Engines/nullEngine.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Logger } from '@babylonjs/core/Misc/logger.js';
import { Scene } from '@babylonjs/core/scene.js';
import { createKnight, type Knight } from '../../playground/extras/knight.js';
import { animate, LOOP_DURATION } from '../../playground/extras/knight-animation.js';
import { CAPE, createCape, createKilt } from '../../playground/extras/knight-clothes.js';
import type * as Binding from '../../src/babylon/index.js';

/** A build's entry for Babylon or three.js. The calls that dress a knight are the same in both, and have Babylon's types here. */
export type Entry = Pick<typeof Binding, 'enableBillow'>;

/** A knight, and what makes his clothes' meshes. */
export interface Wearer extends Knight {
  cape(cells?: [number, number]): Knight['mesh'];
  kilt(): Knight['mesh'];
}

export type Dress = (billow: Binding.BillowScene, knight: Wearer) => unknown;

/** Returns a function that renders one frame of 1/60 s. The camera sees every knight, or with `looksAway` none. */
export type Parade = (entry: Entry, count: number, dress: Dress, looksAway?: boolean) => Promise<() => void>;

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

/** Poses knight `i` of `count`: they are 20 m apart, and evenly out of step. Returns whether he has jumped there. */
export function march(knight: Knight, i: number, count: number, frame: number): boolean {
  const loop = 60 * LOOP_DURATION;
  const step = (frame + Math.round((i * loop) / count)) % loop;
  animate(knight, step / 60);
  knight.mesh.position.x += 20 * i;
  return frame === 0 || step === 0;
}

export const babylonParade: Parade = async ({ enableBillow }, count, dress, looksAway) => {
  const engine = new NullEngine();
  engine.getDeltaTime = () => 1000 / 60;
  const scene = new Scene(engine);
  const camera = new FreeCamera('camera', new Vector3(10 * count, 2, -40 * count), scene);
  camera.setTarget(new Vector3(10 * count, 0, looksAway ? -80 * count : 0));
  const billow = enableBillow(scene);
  const knights = Array.from({ length: count }, () => createKnight(scene));
  for (const knight of knights)
    await dress(billow, {
      ...knight,
      cape: (cells) => createCape(knight, cells),
      kilt: () => createKilt(knight),
    });
  let frame = 0;
  return () => {
    knights.forEach((knight, i) => march(knight, i, count, frame) && billow.teleport(knight.mesh));
    frame++;
    scene.render();
  };
};
