/** Plays a game in Jolt, on one thread. It has no wind, and its soft bodies pass through one another. */
import type Jolt from 'jolt-physics/wasm-multithread';
import type { ColliderDef } from '../../src/index.js';
import { copyFromHeap, layoutOf } from '../engines/engine.js';
import {
  addRigidBody,
  addSoftBody,
  cook,
  createWorld,
  jolt,
  motionOf,
  using,
} from '../engines/jolt-world.js';
import { tripleOf } from '../geometry.js';
import { TICK } from '../scene.js';
import type { Play } from './billow.js';
import type { GameBody } from './bodies.js';
import type { JoltSetting } from './equal-quality.js';
import { bindToJoint, facingOut, Skinner } from './jolt-garment.js';
import type { Game, Path } from './scenes.js';

/** As in Billow. */
const TETHERS = 2;
/** The floor is a slab of twice this size, in m. */
const FLOOR: [number, number, number] = [100, 1, 100];

const boxOf = (halfSize: number[]): Jolt.Shape =>
  using(new jolt.Vec3(halfSize[0], halfSize[1], halfSize[2]), (half) => new jolt.BoxShape(half, 0));

function shapeOf(def: ColliderDef): Jolt.Shape {
  if (def.shape === 'sphere') return new jolt.SphereShape(def.radius);
  if (def.shape === 'box') return boxOf(tripleOf(def.size).map((side) => side / 2));
  if (def.shape === 'cylinder') return new jolt.CylinderShape(def.height / 2, def.radius, 0);
  if (def.shape === 'capsule') return new jolt.CapsuleShape(def.height / 2 - def.radius, def.radius);
  throw new Error(`Jolt's games have no ${def.shape} but the floor`);
}

export function playInJolt(game: Game, cloths: GameBody[], { substeps, steps, radius }: JoltSetting): Play {
  const world = createWorld(0);
  const bodies = world.GetPhysicsSystem().GetBodyInterface();
  const movers = new Map<Path, Jolt.Body>();
  for (const { def, path } of game.colliders) {
    if (def.shape === 'plane' && !def.normal) {
      addRigidBody(bodies, boxOf(FLOOR), { position: [0, -FLOOR[1], 0] });
    } else {
      const body = addRigidBody(bodies, shapeOf(def), { ...def, kinematic: path !== undefined });
      if (path) movers.set(path, body);
    }
  }
  const carriers = (game.cloths ?? []).map(({ carrier }) => carrier);
  // Bodies share what is cooked, so that adding one again cooks nothing.
  const cooked = cloths.map((cloth, index) => {
    const carrier = carriers[index];
    return carrier
      ? cook(facingOut(cloth, carrier), TETHERS, (shared) => bindToJoint(shared, cloth))
      : cook(cloth, TETHERS);
  });
  for (const shared of cooked) shared.AddRef();
  const add = (index: number): Jolt.Body =>
    addSoftBody(bodies, cooked[index], substeps, radius ?? cloths[index].thickness, game.sleeping);
  const added = game.respawns ? [] : cloths.map((_, index) => add(index));
  world.GetPhysicsSystem().OptimizeBroadPhase();

  /** Jolt has no reset, so the body is made again. */
  function respawn(phase: number): void {
    const id = added.pop()?.GetID();
    if (id) {
      bodies.RemoveBody(id);
      bodies.DestroyBody(id);
    }
    if (phase < 2) added.push(add(0));
  }

  const skinner = new Skinner(world);
  const poseGarments = (time: number): void =>
    carriers.forEach((carrier, index) => carrier && skinner.pose(added[index], carrier, time));
  poseGarments(0);

  const target = new jolt.RVec3(0, 0, 0);
  const turn = new jolt.Quat(0, 0, 0, 1);
  let ticks = 0;
  return {
    tick() {
      if (game.respawns) respawn(ticks % 3);
      const time = ++ticks * TICK;
      for (const [path, body] of movers) {
        const { position, rotation = [0, 0, 0, 1] } = path(time);
        target.Set(...position);
        turn.Set(...rotation);
        bodies.MoveKinematic(body.GetID(), target, turn, TICK);
      }
      poseGarments(time);
      world.Step(TICK, steps);
    },
    positions: () =>
      added.map((body, index) => {
        const layout = layoutOf((particle) => jolt.getPointer(motionOf(body).GetVertex(particle).mPosition));
        const positions = new Float32Array(cloths[index].positions.length);
        copyFromHeap(jolt.HEAPF32, layout, positions);
        return positions;
      }),
    dispose() {
      skinner.dispose();
      for (const resource of [world, target, turn]) jolt.destroy(resource);
      for (const shared of cooked) shared.Release();
    },
  };
}
