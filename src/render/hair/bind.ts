/** Keeps a rope and a tree of bones in step: the bones' animated pose is the rope's skin, and the rope turns the bones. */
import { compose, IDENTITY, transformPoint, type Mat4 } from '../../../components/math/matrix.js';
import { tripleAt } from '../../../components/math/vector.js';
import { LARGEST } from '../../../components/schema.js';
import { StrandJointRecordOffsets } from '../../../kernels/generated/records.js';
import { wake } from '../../../systems/bodies/stale.js';
import { JOINT_FLOATS, setStrands } from '../../../systems/bodies/strands.js';
import { BODIES, COLLIDERS } from '../../../systems/runtime/queries.js';
import { blendOf, poseSkin, skinAnchorOf, trackPose } from '../../body-source.js';
import type { BodyHandle } from '../../handles/body.js';
import { inside } from '../../handles/handle.js';
import { sameNumbers } from '../../geometry/rest/shared.js';
import type { Body } from '../../types/body.js';
import type { NodeSync } from '../bindings.js';
import type { Context } from '../context.js';
import { drawnPositionsIn } from '../drawn.js';
import { checksumOf } from '../early-poses.js';
import type { Frame } from '../frame.js';
import { skinDeferrer } from '../lod/on-skin.js';
import { evenScaleOf, intoPose, isFinitePose, poseOf, type Pose } from '../pose.js';
import { scaleFollower } from '../rescale.js';
import { OwnColliders, type Hair } from './own-colliders.js';
import { Poser } from './poser.js';
import type { Link } from './tree.js';
import { claimBones } from './turners.js';

/** How the bone that starts at a link moves. */
export interface BoneSettings {
  /** Of the joint at its end, in m. Default: the cord's thickness. */
  radius?: number;
  /** In rad. */
  maxAngle: number;
  /** As in `StrandJointRecord`. Default: none. */
  stiffness?: number;
  damping?: number;
  gravity?: number[];
}

export interface Chains extends Hair {
  settingsOf(link: Link): BoneSettings;
  /** The frame whose motion `inertia` is about. Default: what the first root hangs from. */
  frameOf?(frame?: Frame): Mat4;
}

/** A base's matrix in the anchor's frame that changes by less than this has not changed: rounding alone does that much. */
const ROUNDING = 1e-6;

/** Faded bones are left alone, but for a look so often: a mixer whose clip stops puts back a rotation that the rope gave. */
const FRAMES_BETWEEN_RESTORES = 10;

function jointRows({ tree, settingsOf, authored }: Chains): Float32Array {
  const rows = new Float32Array(JOINT_FLOATS * tree.particles.length);
  tree.particles.forEach((link, p) => {
    const { carrier } = link;
    const rides = carrier !== undefined && carrier.aim !== link;
    const {
      maxAngle = Math.PI,
      stiffness = 0,
      damping = 0,
      gravity = [],
    } = carrier ? settingsOf(carrier) : {};
    const fields = {
      parent: carrier?.particle ?? -1,
      guide: (rides ? carrier : carrier?.carrier)?.aim!.particle ?? -1,
      rides: Number(rides),
      pulls: Number(!authored),
      cosine: Math.cos(Math.min(Math.PI, maxAngle)),
      stiffness,
      damping,
    };
    rows.set(gravity, JOINT_FLOATS * p + StrandJointRecordOffsets.v128.gravity / 4);
    for (const [name, bytes] of Object.entries(StrandJointRecordOffsets.f32))
      rows[JOINT_FLOATS * p + bytes / 4] = fields[name as keyof typeof fields];
  });
  return rows;
}

/** The number of each character that has strands: the serial of its first. */
const characters = new WeakMap<Context['simulation'], WeakMap<object, number>>();

/** Gives the body its skin, and returns what runs it. */
export function bindChains(
  context: Context,
  body: Body,
  chains: Chains,
  maxDistance: Float32Array,
): () => NodeSync {
  const { simulation, simulated } = context;
  const { tree } = chains;
  const poser = new Poser(tree.links);
  const frameOf = chains.frameOf ?? ((frame?: Frame): Mat4 => poser.bases[0].parentMatrix(frame));
  const anchor = simulation.addAnchor(poseOf(frameOf()));
  body.setSkin({ anchor, maxDistance });
  const [state, { serial }] = (body as BodyHandle)[inside]('skin');
  const numbers = characters.get(simulation) ?? new WeakMap<object, number>();
  const [model] = chains.models;
  const character = numbers.get(model) ?? serial;
  characters.set(simulation, numbers.set(model, character));
  const joints = jointRows(chains);
  const rescale = scaleFollower(body, anchor, evenScaleOf(poser.bases[0].parentMatrix()));

  const skin = new Float32Array(3 * tree.particles.length);
  let points = skin.slice();
  const [inAnchor, nearOrigin] = [0, 1].map(() => poser.bases.map(() => new Float64Array(16)));
  const [toOrigin, box] = [Float64Array.from(IDENTITY), [] as number[]];
  const scratch = new Float64Array(16);
  let posed = -1;
  const ownColliders = new OwnColliders(context, chains);
  /** What the colliders were last measured for. */
  const measured: unknown[] = [];

  function poseSkinIn(pose: Pose, world: Mat4, frame?: Frame): void {
    poser.read();
    for (let i = 0; i < inAnchor.length; i++) {
      const base = intoPose(
        i === 0 && !chains.frameOf ? world : poser.bases[i].parentMatrix(frame),
        pose,
        scratch,
      );
      let same = 0;
      while (same < 16 && Math.abs(base[same] - inAnchor[i][same]) < ROUNDING) same++;
      if (same === 16) continue;
      inAnchor[i].set(base);
      posed = -1;
    }
    if (posed === (posed = poser.revision)) return;
    poser.animate(inAnchor, skin);
    if (skin.every((part) => Math.abs(part) < LARGEST)) poseSkin(body, skin, undefined);
  }

  function measure({ position, rotation }: Pose, scale: number): void {
    const all = state.entities.query(COLLIDERS);
    const [, found] = (body as BodyHandle)[inside]('skin');
    const { strands: before } = found.topology;
    const thickness = state.tables.Material.thickness[found.slot];
    const now = [before, all.length, all.at(-1), simulated.revision, thickness, scale];
    if (now.every((value, i) => value === measured[i])) return;
    const toWorld = compose(rotation, position, new Float64Array(16));
    const places = tree.particles.map((_, p) => transformPoint(tripleAt(skin, 3 * p), toWorld));
    const radii = tree.particles.map(
      (link) => scale * (chains.settingsOf(link.carrier ?? link).radius ?? thickness),
    );
    const strands = {
      joints,
      character,
      ...ownColliders.measure(all, state.entities.query(BODIES), places, radii, scale),
    };
    if (
      !before ||
      (['colliders', 'radii', 'normals'] as const).some((list) => !sameNumbers(before[list], strands[list]))
    ) {
      setStrands(state, found, strands);
      wake(state, found);
    }
    Object.assign(measured, now, [found.topology.strands]);
  }

  const defer = skinDeferrer(body, anchor, () => {
    const world = frameOf();
    if (skinAnchorOf(body) === anchor) poseSkinIn(poseOf(world), world);
  });
  let fadedFrames = 0;

  function drive(frame?: Frame, teleported: boolean = false): void {
    if (skinAnchorOf(body) !== anchor) return;
    const world = frameOf(frame);
    const pose = poseOf(world);
    if (!isFinitePose(pose)) return;
    if (teleported) anchor.teleport(pose.position, pose.rotation);
    else if (frame) trackPose(anchor, pose.position, pose.rotation);
    if (frame && defer()) {
      rescale(evenScaleOf(chains.frameOf ? poser.bases[0].parentMatrix(frame) : world), () => pose);
      return;
    }
    poseSkinIn(pose, world, frame);
    measure(
      pose,
      rescale(evenScaleOf(inAnchor[0]), () => pose),
    );
  }

  function draw(frame: Frame): void {
    if (blendOf(body) === 0) {
      if (fadedFrames++ % FRAMES_BETWEEN_RESTORES === 0) poser.restore(0, tree.links.length);
      return;
    }
    fadedFrames = 0;
    poser.read();
    if (points.length < 3 * body.particleCount) points = new Float32Array(3 * body.particleCount);
    // Far from the world's origin, floats are too coarse to aim a short bone by.
    for (let i = 0; i < nearOrigin.length; i++) {
      const base = nearOrigin[i];
      const world = poser.bases[i].parentMatrix(frame);
      for (let k = 0; k < 16; k++) base[k] = world[k];
      for (let k = 12; k < 15; k++) base[k] += i === 0 ? (toOrigin[k] = -base[k]) : toOrigin[k];
    }
    drawnPositionsIn(body, toOrigin, points, box);
    poser.aim(nearOrigin, points);
  }

  drive();
  return () => {
    const turning = claimBones(context.renderer, poser, tree.links);
    const claim = simulated.claim([...chains.moved]);
    // A collider is measured as it is added, before an animation has moved the character from his plain pose.
    const watch = simulated.watch(() => body.alive && drive());
    const [base] = poser.bases;
    // A frame of its own may stay behind when the character moves.
    const placeOf = chains.frameOf && ((frame: Frame): Mat4 => base.parentMatrix(frame));
    const undress = context.wearers.dress(body, base.node, base.target, anchor, placeOf);
    function release(): void {
      undress();
      watch.release!();
      anchor.remove();
      turning.release!();
      claim.release!();
    }
    const checksum = (frame: Frame): number =>
      poser.bases.reduce((sum, each) => checksumOf(each.parentMatrix(frame), sum), 0);
    return { drive, checksum, draw, release };
  };
}
