/** Every kernel that the systems can call. */
export { applyWind } from './aerodynamics';
export {
  collide,
  collideLast,
  findExits,
  flyAlone,
  passingSpeed,
  prepareLanding,
  prepareTouch,
} from './collide/index';
export { stirBlocks } from './checksum';
export { cookBatches, cookSurface, cookWeights } from './cook/index';
export { cradleSolids } from './cradle';
export { blend, pack, shade } from './draw';
export { finishIsland } from './finish';
export { applyForces } from './forces';
export { deriveVelocities, integrate } from './integrate';
export { hasForce, isStill, keepSoundStart, measure, shiftParticles } from './measure';
export { castRay } from './raycast';
export { settle } from './settle';
export { calmContacts, linkBetween, linkWithin, selfCollide, supportContacts } from './self-collide/index';
export { drawSkin, landOnSkin, poseSkin, snapToSkin, sweepSkin } from './skin';
export { addFlow, blowFlow } from './solve/inertia';
export { solve } from './solve/index';
export { easeTethers, scaleTethers } from './solve/tethers';
export { cutBody } from './tear/cut';
export { checkRecoil } from './tear/recoil';
export { isOverloaded, tearBody } from './tear/tear';
export { blowOn, windAt } from './wind-field';
