/** Rapier's side of the benchmark, in its SIMD build. */
import rapier from '@dimforge/rapier3d-simd-compat';
import { contact } from '../../scenes/workloads.js';
import {
  FLOOR_HALF_SIZE,
  GRAVITY,
  inverseEffectiveMass,
  type Scene,
  type SceneBody,
  type Spring,
  TICK,
} from '../scene.js';
import type { Engine, Run, Setting } from './engine.js';

/** `damping` is the springs' damping ratio. `prediction` is the gap at which contacts are made, in m. */
type Switches = { extraSweeps: number; damping: number; prediction?: number };

await rapier.init();

/** Rapier has no rigid spring. This frequency, in Hz, is high enough to act as one at any substep. */
const RIGID = 1e4;
/** In m. The last is Rapier's default. It is as large as the particles' spacing, so it pairs each with its neighbours. */
const PREDICTIONS = [0.001, 0.002, 0.003, 0.005, 0.02];

/** Rapier takes a frequency where the others take N/m. */
function softnessOf(body: SceneBody, spring: Spring, dampingRatio: number): rapier.SpringCoefficients {
  const frequency = Math.sqrt(spring.stiffness * inverseEffectiveMass(body, spring)) / (2 * Math.PI);
  return { naturalFrequency: Math.min(RIGID, frequency), dampingRatio };
}

function describe(scene: Scene, body: SceneBody, { extraSweeps, damping }: Switches): rapier.SoftBodyDesc {
  const edges = body.springs.filter(({ family }) => family !== 'bending');
  const bends = body.springs.filter(({ family }) => family === 'bending');
  const material = new rapier.SoftBodyMaterial();
  material.volumeSoftness = { naturalFrequency: RIGID, dampingRatio: damping };
  const description = new rapier.SoftBodyDesc(body.positions)
    .setSurface(body.triangles.flat())
    .setEdges(edges.flatMap(({ ends }) => ends))
    .setEdgeSoftness(
      edges.map((_, index) => index),
      edges.map((spring) => softnessOf(body, spring, damping)),
    )
    .setMasses(body.masses)
    .setPinnedParticles(body.pins)
    .setParticleRadius(contact.thickness)
    .setSelfContacts(scene.selfCollision)
    .setAdditionalPgsIterations(extraSweeps)
    .setCanSleep(false)
    .setLinearDamping(0);
  if (bends.length > 0) {
    // They share one softness: that of a spring between two of the heaviest particles, as most are.
    material.bendSoftness = softnessOf(
      body,
      bends.reduce((a, b) => (inverseEffectiveMass(body, b) < inverseEffectiveMass(body, a) ? b : a)),
      damping,
    );
    description.setBendEdges(bends.flatMap(({ ends }) => ends));
  }
  if (body.tetrahedra.length > 0) {
    description.setCells(body.tetrahedra.flat()).setCellModel(rapier.SoftBodyCellModel.Volume);
  }
  // With nothing to touch, it need not update a collision surface.
  if (!scene.workload.floor) description.setNoSurfaceCollider();
  return description.setMaterial(material);
}

function start(scene: Scene, { substeps, variant }: Setting<Switches>): Run {
  const { floor, sphere } = scene.workload;
  const world = new rapier.World({ x: 0, y: GRAVITY, z: 0 });
  world.timestep = TICK;
  world.numSolverIterations = substeps;
  world.integrationParameters.softBodiesMaxExtraSubsteps = 0;
  if (variant.prediction !== undefined)
    world.integrationParameters.normalizedPredictionDistance = variant.prediction;
  const addObstacle = (shape: rapier.ColliderDesc, center: [number, number, number]): void => {
    world.createCollider(shape.setTranslation(...center).setFriction(contact.friction));
  };
  if (floor) addObstacle(rapier.ColliderDesc.cuboid(...FLOOR_HALF_SIZE), [0, -FLOOR_HALF_SIZE[1], 0]);
  if (sphere) addObstacle(rapier.ColliderDesc.ball(sphere.radius), sphere.position);
  const bodies = scene.bodies.map((body) => world.createSoftBody(describe(scene, body, variant)));
  const positions: Float32Array[] = [];
  return {
    tick() {
      world.step();
      bodies.forEach((body, index) => (positions[index] = body.particlePositions()));
    },
    positions,
    dispose: () => world.free(),
  };
}

export const engine: Engine<Switches> = {
  variants(scene) {
    const springs = [0, 3].flatMap((extraSweeps) => [0, 1].map((damping) => ({ extraSweeps, damping })));
    if (!scene.selfCollision) return springs;
    return PREDICTIONS.flatMap((prediction) => springs.map((switches) => ({ ...switches, prediction })));
  },
  start,
};
