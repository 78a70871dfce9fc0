/** A rope that runs through a chain of bones, and turns them. Their animated pose is its skin. */
import {
  compose,
  invert,
  multiply,
  transformPoint,
  translationOf,
  type Mat4,
} from '../../components/math/matrix.js';
import { multiplyRotations, rotated, type Quadruple } from '../../components/math/quaternion.js';
import { minus, norm, times, tripleAt, unit, type Triple } from '../../components/math/vector.js';
import { skinAnchorOf } from '../body-source.js';
import type { Body } from '../types/body.js';
import { number, parse, refusal } from '../validate.js';
import type { NodeSync } from './bindings.js';
import { checkDef, type Named } from './checks.js';
import type { Context } from './context.js';
import { anchorFollower } from './followers.js';
import { addLevelOfDetail, distance, readLod } from './lod.js';
import { intoPose, poseOf, shortestArc } from './pose.js';
import type { Joint, LocalPose } from './renderer.js';
import type { BoneChainDef } from './types.js';

const CALL = 'addBoneChain';
/** In Hz. Gravity then holds a free end about 6 cm from its pose, at most. */
const SPRING_BACK = 2;
/** Joints that are nearer than this share a particle, in m. */
const MIN_LINK = 1e-4;

function longestChain(joint: Joint): Joint[] {
  const chains = joint.children().map(longestChain);
  return [joint, ...chains.reduce((a, b) => (b.length > a.length ? b : a), [])];
}

function childMatrix({ position, rotation, scale }: LocalPose, parent: Mat4): Mat4 {
  const local = compose(rotation, position, new Float64Array(16));
  for (let i = 0; i < 12; i++) local[i] *= scale[i >> 2];
  return multiply(local, parent, local);
}

function matricesOf(poses: LocalPose[], parent: Mat4): Mat4[] {
  return poses.map((pose) => (parent = childMatrix(pose, parent)));
}

/** Tells a joint's animated rotation from the one that the rope gave it, which stays where nothing animates it. */
class TurnedJoint {
  private readonly joint: Joint;
  private animated: Quadruple | undefined;
  private written: Quadruple | undefined;

  constructor(joint: Joint) {
    this.joint = joint;
  }

  animatedPose(): LocalPose {
    const pose = this.joint.read();
    if (!this.written?.every((part, k) => Math.abs(part - pose.rotation[k]) < 1e-7))
      this.animated = pose.rotation;
    return { ...pose, rotation: this.animated! };
  }

  turn(rotation: Quadruple): void {
    this.joint.setRotation(rotation);
    this.written = this.joint.read().rotation;
  }
}

/** A point that lies `length` past the last joint, in that joint's space. */
function tipOf(matrices: Mat4[], length: number): LocalPose {
  const [before, last] = [matrices.at(-2), matrices.at(-1)!];
  const from = translationOf(last);
  const back = unit(before ? minus(translationOf(before), from) : times(tripleAt(last, 4), -1));
  const position = transformPoint(minus(from, times(back, length)), invert(last));
  return { position, rotation: [0, 0, 0, 1], scale: [1, 1, 1] };
}

export function addBoneChain(context: Context, root: Named, def: BoneChainDef): Body {
  const { renderer, simulation, bindings } = context;
  const first = renderer.readJoint(root, CALL);
  checkDef(def, CALL, ['mesh', 'position', 'rotation']);
  const {
    tip = 0,
    maxDistance = Infinity,
    lod: givenLod,
    pins = [0],
    springBack = SPRING_BACK,
    ...settings
  } = def;
  parse(number(0), tip, CALL, 'tip');
  parse(distance, maxDistance, CALL, 'maxDistance');
  const lod = readLod(givenLod, CALL);
  const joints = longestChain(first).map((joint) => new TurnedJoint(joint));
  const ends: LocalPose[] = [];
  const animatedPoses = (): LocalPose[] => [...joints.map((joint) => joint.animatedPose()), ...ends];
  if (tip > 0) ends.push(tipOf(matricesOf(animatedPoses(), first.parentMatrix()), tip));

  const places = matricesOf(animatedPoses(), first.parentMatrix()).map(translationOf);
  /** The joint at each particle. */
  const links = [...places.keys()].filter((i) => i === 0 || norm(minus(places[i], places[i - 1])) > MIN_LINK);
  if (links.length < 2)
    throw refusal(CALL, 'root', 'a bone with a child some way from it, or given a tip', root.name);
  const mesh = { positions: links.flatMap((i) => minus(places[i], places[0])) };
  const body = simulation.addRope({ ...settings, springBack, mesh, position: places[0], pins });
  const anchor = simulation.addAnchor(poseOf(first.parentMatrix()));
  body.setSkin({ anchor, maxDistance });
  if (lod) addLevelOfDetail(context, first.node, body, lod);

  const follower = anchorFollower(anchor, first.parentMatrix, true);
  const sync: NodeSync = {
    drive(frame, teleported) {
      if (skinAnchorOf(body) !== anchor) return;
      follower.drive!(frame, teleported);
      const parent = first.parentMatrix(frame);
      const matrices = matricesOf(animatedPoses(), intoPose(parent, poseOf(parent)));
      const skin = links.flatMap((i) => translationOf(matrices[i]));
      if (skin.every(Number.isFinite)) body.moveSkinTo(skin);
    },
    draw(frame) {
      const [poses, points] = [animatedPoses(), body.drawnPositions()];
      let parent = first.parentMatrix(frame);
      for (let i = 0; i + 1 < poses.length; i++) {
        const [pose, particle] = [poses[i], links.indexOf(i + 1)];
        if (particle > 0) {
          const child = poses[i + 1].position.map((part, k) => part * pose.scale[k]) as Triple;
          const aim = minus(transformPoint(tripleAt(points, 3 * particle), invert(parent)), pose.position);
          const turn = shortestArc(unit(rotated(child, pose.rotation)), unit(aim));
          if (turn.every(Number.isFinite))
            joints[i].turn((pose.rotation = multiplyRotations(turn, pose.rotation)));
        }
        parent = childMatrix(pose, parent);
      }
    },
    release() {
      anchor.remove();
      for (const joint of joints) joint.turn(joint.animatedPose().rotation);
    },
  };
  bindings.add({ handle: body, node: first.node, part: root, sync: () => sync });
  return body;
}
