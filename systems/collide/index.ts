/**
 * Collide: contact between bodies and colliders, and the motion of dynamic colliders. An island runs one of the two
 * kernels: the later one if its bodies touch themselves or each other, so that no particle ends inside a collider.
 */
import { defineSystem } from '../runtime/system.js';
import { writeColliders } from './colliders.js';
import { deformMeshes } from './deformation.js';
import { readDynamicColliders, writeDynamicColliders } from './dynamic.js';
import { reportImpulses } from './impulses.js';
import { pairColliders } from './pairs.js';

export const collide = defineSystem('collide', {
  before: { deformMeshes, writeColliders, writeDynamicColliders, pairColliders },
  substep: ['collide', 'collideAfterSelfCollide'],
  after: { reportImpulses, readDynamicColliders },
});
