/** Every kernel that the systems can call, folder by folder. */
export { cookBatches, cookPins, weighBody } from './cook/index';
export { weighFaces } from './cook/faces';
export { setTopology } from './cook/surface';
export { reserveTraced } from './cook/traced';

export { applyForces } from './forces/index';
export { beginHeldForces, holdForces, releaseForces } from './forces/held';

export { applyWind } from './wind/index';
export { sampleBlast, sampleWind, windAt } from './wind/field';

export { integrate, updateVelocities } from './integrate/index';
export { relativeSpeed } from './integrate/body-motion';
export { addFrameAirVelocity, addFrameVelocity } from './integrate/frame';
export { placeOnSkin, setSkinPose, snapPinsToSkin, snapToSkin, sweepSkin } from './integrate/skin';

export { solve } from './solve/index';
export { prepareJoints } from './solve/joints/index';
export { reserveOffsets } from './solve/mass/index';
export { resetSolverState, storeSpringState } from './solve/spring-state';
export { beginCut, crossCells, listCrossings } from './solve/cut/blade';
export { cutBody } from './solve/cut/index';
export { markCells } from './solve/cut/marks';
export { slideOntoCut } from './solve/cut/slide';
export { beginCrack } from './solve/tear/crack';
export { isOverloaded, tearBody } from './solve/tear/tear';
export { renumberContacts } from './solve/winch';

export { collide, collideAfterSelfCollide, reserveCollideState } from './collide/index';
export { cookQuadtree } from './collide/cook-heightfield';
export { cookFeatures } from './collide/cook-hierarchy';
export { cookTriangles, deformMesh } from './collide/cook-mesh';
export { mayHit, passingSpeed } from './collide/impact';
export { findExits } from './collide/inside-mesh';
export { distanceToShape, reserveSearch } from './collide/rigid/piece';
export { reservePastContacts } from './collide/rigid/warm-start';
export { stepGroup } from './collide/rigid-contacts';

export { clampSeparationVelocities, propagateSupport, selfCollide } from './self-collide/index';
export { packContacts, reservePackedContacts, unpackContacts } from './self-collide/saving';
export { addPairsBetween, addPairsWithin } from './self-collide/pairs';

export { computeNormalsAndBounds, interpolatePositions, pack, packMapped } from './render-sync/index';
export { interpolateSkinned } from './render-sync/skin';
export { findFrames, skinVertices } from './render-sync/skinning';

export { finishIsland } from './finalize/index';
export { reportContacts, reserveContactReports } from './finalize/contact-reports';
export { measure, saveFiniteStart } from './finalize/measure';
export { shiftParticles } from './finalize/origin';
export { hasForce, isStill } from './finalize/sleep';

export { dampRecoil } from './heuristics/recoil';
export { updateYield } from './heuristics/yielding';

export { checksumBlocks } from './queries/checksum';
export { findNearest } from './queries/nearest';
export { castRay } from './queries/raycast';
