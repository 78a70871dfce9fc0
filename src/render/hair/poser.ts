/**
 * Reads a tree's animated pose, and turns its bones to the simulated joints. This runs for every joint in every frame, so it
 * works in flat arrays and makes no garbage.
 */
import type { Mat4 } from '../../../components/math/matrix.js';
import type { Joint } from '../renderer.js';
import type { Link } from './tree.js';

/** The numbers of a local pose, and where its rotation and scale start. */
const [POSE, ROTATION, SCALE] = [10, 3, 7];
/** Rotations that differ by less are one: Babylon keeps a bone's pose in 32-bit floats. */
const ROUNDING = 1e-7;
/** How many rotations a joint remembers that an animation may have saved, besides the one for its first pose. */
const MEMORY = 8;

function isSame(a: ArrayLike<number>, at: number, b: ArrayLike<number>, other: number): boolean {
  for (let k = 0; k < 4; k++) if (!(Math.abs(a[at + k] - b[other + k]) < ROUNDING)) return false;
  return true;
}

/** Writes the matrix of the pose at `at`, with the rotation at `turn` in `rotations`, under `parent`. */
function place(
  out: Float64Array,
  parent: Mat4,
  poses: Float64Array,
  at: number,
  rotations: Float64Array,
  turn: number,
): void {
  const x = rotations[turn];
  const y = rotations[turn + 1];
  const z = rotations[turn + 2];
  const w = rotations[turn + 3];
  for (let k = 0; k < 3; k++) {
    const a = parent[k];
    const b = parent[4 + k];
    const c = parent[8 + k];
    out[k] = 2 * poses[at + SCALE] * (a * (0.5 - y * y - z * z) + b * (x * y + z * w) + c * (x * z - y * w));
    out[4 + k] =
      2 * poses[at + SCALE + 1] * (a * (x * y - z * w) + b * (0.5 - x * x - z * z) + c * (y * z + x * w));
    out[8 + k] =
      2 * poses[at + SCALE + 2] * (a * (x * z + y * w) + b * (y * z - x * w) + c * (0.5 - x * x - y * y));
    out[12 + k] = a * poses[at] + b * poses[at + 1] + c * poses[at + 2] + parent[12 + k];
  }
}

export class Poser {
  /** One root for each node that roots hang from. */
  readonly bases: Joint[] = [];
  /** Counts the changes of the animated pose. */
  revision: number = 0;
  /** For each link, 1 while another chain turns its bone. Its pose stays as it was last read. */
  readonly yielded: Uint8Array;
  private readonly links: Link[];
  /** For each link: its parent's index, or for a root ~ its base's; and the index of the link that it aims at, or -1. */
  private readonly parents: Int32Array;
  private readonly aims: Int32Array;
  private readonly matrices: Float64Array[];
  /** As the animation has them. */
  private readonly poses: Float64Array;
  private readonly firstPoses: Float64Array;
  /** The rotation that each joint was last seen with, or given. */
  private readonly seen: Float64Array;
  /** For how many reads in a row nothing else has turned each joint. */
  private readonly quiet: Uint32Array;
  /** For each joint: rotations that it was given, each followed by the animated one that it stood for. */
  private readonly saved: number[][][];
  private readonly now: Float64Array = new Float64Array(POSE);

  constructor(links: Link[]) {
    this.links = links;
    this.yielded = new Uint8Array(links.length);
    const numbers = new Map(links.map((link, i) => [link, i]));
    this.parents = Int32Array.from(links, ({ parent, joint }) => {
      if (parent) return numbers.get(parent)!;
      const known = this.bases.findIndex((base) => base.parent === joint!.parent);
      return ~(known < 0 ? this.bases.push(joint!) - 1 : known);
    });
    this.aims = Int32Array.from(links, ({ aim }) => (aim ? numbers.get(aim)! : -1));
    this.matrices = links.map(() => new Float64Array(16));
    this.poses = new Float64Array(POSE * links.length);
    links.forEach(({ joint, offset }, i) =>
      joint ? joint.read(this.poses, POSE * i) : this.poses.set([...offset!, 0, 0, 0, 1, 1, 1, 1], POSE * i),
    );
    this.firstPoses = this.poses.slice();
    this.seen = new Float64Array(4 * links.length).map(
      (_, at) => this.poses[POSE * (at >> 2) + ROTATION + (at & 3)],
    );
    this.quiet = new Uint32Array(links.length);
    this.saved = links.map(() => [[]]);
  }

  /** Takes in what has posed the joints since. A rotation that this gave stays where nothing animates it, and is no pose. */
  read(from: number = 0, to: number = this.links.length): void {
    const { links, poses, now, seen, quiet, yielded } = this;
    for (let i = from, at = POSE * from; i < to; i++, at += POSE) {
      const { joint } = links[i];
      if (!joint) continue;
      joint.read(now, 0);
      for (let k = 0; k < 3; k++) {
        if (now[k] !== poses[at + k] || now[SCALE + k] !== poses[at + SCALE + k]) this.revision++;
        poses[at + k] = now[k];
        poses[at + SCALE + k] = now[SCALE + k];
      }
      if (isSame(now, ROTATION, seen, 4 * i)) quiet[i]++;
      else if (yielded[i]) for (let k = 0; k < 4; k++) seen[4 * i + k] = now[ROTATION + k];
      else this.takeRotation(i);
    }
  }

  /** Writes x, y, z of each particle in the animated pose. `bases` are the matrices that the roots hang from. */
  animate(bases: Mat4[], out: Float32Array): void {
    const { links, matrices, poses } = this;
    for (let i = 0; i < links.length; i++) {
      place(matrices[i], this.parentMatrix(i, bases), poses, POSE * i, poses, POSE * i + ROTATION);
      const { particle } = links[i];
      for (let k = 0; k < 3 && particle >= 0; k++) out[3 * particle + k] = matrices[i][12 + k];
    }
  }

  /** Turns each bone from its animated pose, by the least that points it at its particle. `points` are in the space of `bases`. */
  aim(bases: Mat4[], points: Float32Array): void {
    const { links, aims, matrices, poses, seen, yielded } = this;
    for (let i = 0; i < links.length; i++) {
      const parent = this.parentMatrix(i, bases);
      if (aims[i] >= 0 && !yielded[i] && this.findRotation(i, parent, points, 3 * links[aims[i]].particle))
        links[i].joint!.turn(seen, 4 * i);
      place(matrices[i], parent, poses, POSE * i, seen, 4 * i);
    }
  }

  /** Gives the bones of these links their animated rotations back. */
  restore(from: number, to: number): void {
    const { links, poses, seen, yielded } = this;
    this.read(from, to);
    for (let i = from; i < to; i++) {
      const { joint, aim } = links[i];
      if (!aim || yielded[i] || isSame(seen, 4 * i, poses, POSE * i + ROTATION)) continue;
      for (let k = 0; k < 4; k++) seen[4 * i + k] = poses[POSE * i + ROTATION + k];
      joint!.turn(seen, 4 * i);
    }
  }

  private parentMatrix(i: number, bases: Mat4[]): Mat4 {
    const parent = this.parents[i];
    return parent < 0 ? bases[~parent] : this.matrices[parent];
  }

  /**
   * An animation mixer saves the rotation that it finds when a clip starts, which is one that this gave, and puts it back
   * when the clip stops. That stands for the pose from before the clip.
   */
  private takeRotation(i: number): void {
    const { poses, now, seen } = this;
    const [saved, at] = [this.saved[i], POSE * i + ROTATION];
    const known = saved.find((entry) => isSame(entry, 0, now, ROTATION));
    const isFirstPose = isSame(poses, at, this.firstPoses, at);
    // A frame has two reads, and a clip that plays turns the joint before one of them.
    if (isFirstPose || this.quiet[i] > 1) {
      const entry = [...seen.subarray(4 * i, 4 * i + 4), ...poses.subarray(at, at + 4)];
      if (isFirstPose) saved[0] = entry;
      else if (saved.push(entry) > MEMORY + 1) saved.splice(1, 1);
    }
    this.quiet[i] = 0;
    const rotation = known ?? now;
    const from = known ? 4 : ROTATION;
    if (!isSame(poses, at, rotation, from)) this.revision++;
    for (let k = 0; k < 4; k++) {
      poses[at + k] = rotation[from + k];
      seen[4 * i + k] = now[ROTATION + k];
    }
  }

  /** Leaves the rotation in `seen`. Returns false where there is none, as under a scale of 0. */
  private findRotation(i: number, m: Mat4, points: Float32Array, point: number): boolean {
    const { poses, seen } = this;
    const at = POSE * i;
    // The particle in the parent's space, by Cramer's rule, and from there the direction t in which the bone must point.
    const px = points[point] - m[12];
    const py = points[point + 1] - m[13];
    const pz = points[point + 2] - m[14];
    const ax = m[5] * m[10] - m[6] * m[9];
    const ay = m[6] * m[8] - m[4] * m[10];
    const az = m[4] * m[9] - m[5] * m[8];
    const bx = m[1] * pz - m[2] * py;
    const by = m[2] * px - m[0] * pz;
    const bz = m[0] * py - m[1] * px;
    const inverse = 1 / (m[0] * ax + m[1] * ay + m[2] * az);
    const tx = inverse * (px * ax + py * ay + pz * az) - poses[at];
    const ty = inverse * (m[8] * bx + m[9] * by + m[10] * bz) - poses[at + 1];
    const tz = -inverse * (m[4] * bx + m[5] * by + m[6] * bz) - poses[at + 2];
    // The direction f in which the animated rotation q points it.
    const child = POSE * this.aims[i];
    const cx = poses[child] * poses[at + SCALE];
    const cy = poses[child + 1] * poses[at + SCALE + 1];
    const cz = poses[child + 2] * poses[at + SCALE + 2];
    const qx = poses[at + ROTATION];
    const qy = poses[at + ROTATION + 1];
    const qz = poses[at + ROTATION + 2];
    const qw = poses[at + ROTATION + 3];
    const ux = 2 * (qy * cz - qz * cy);
    const uy = 2 * (qz * cx - qx * cz);
    const uz = 2 * (qx * cy - qy * cx);
    const fx = cx + qw * ux + qy * uz - qz * uy;
    const fy = cy + qw * uy + qz * ux - qx * uz;
    const fz = cz + qw * uz + qx * uy - qy * ux;
    // The shortest arc is (f × t, |f| |t| + f · t), and comes after q.
    const x = fy * tz - fz * ty;
    const y = fz * tx - fx * tz;
    const z = fx * ty - fy * tx;
    const w =
      Math.sqrt((fx * fx + fy * fy + fz * fz) * (tx * tx + ty * ty + tz * tz)) + fx * tx + fy * ty + fz * tz;
    const scale = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
    if (!(scale > 0 && scale < Infinity)) return false;
    seen[4 * i] = scale * (w * qx + x * qw + y * qz - z * qy);
    seen[4 * i + 1] = scale * (w * qy + y * qw + z * qx - x * qz);
    seen[4 * i + 2] = scale * (w * qz + z * qw + x * qy - y * qx);
    seen[4 * i + 3] = scale * (w * qw - x * qx - y * qy - z * qz);
    return true;
  }
}
