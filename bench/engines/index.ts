/** The engines by name. Each is loaded only when it is asked for. */
import type { Engine } from './engine.js';

const loaders = {
  Billow: () => import('./billow.js'),
  Jolt: () => import('./jolt.js'),
  Rapier: () => import('./rapier.js'),
  Bullet: () => import('./bullet.js'),
};

export type EngineName = keyof typeof loaders;
export const engineNames = Object.keys(loaders) as EngineName[];

export async function loadEngine(name: EngineName): Promise<Engine> {
  return (await loaders[name]()).engine;
}
