/** Jolt's own means for garments: each particle is skinned to its wearer, within a distance and in front of a backstop. */
import type Jolt from 'jolt-physics/wasm-multithread';
import { jolt, motionOf } from '../engines/jolt-world.js';
import { distance, signedVolume } from '../geometry.js';
import type { Triangle } from '../scene.js';
import type { GameBody } from './bodies.js';
import type { Path } from './scenes.js';

/**
 * The backstop is a sphere of this radius, this far behind the skinned position, in m. So it is nearly a plane through that
 * position. A smaller or deeper one lets the cloth stretch more, and farther into the limbs.
 */
const BACKSTOP = { distance: 0, radius: 40 };

/** A backstop is behind the triangles, so they must face away from the wearer, who stands upright on the carrier. */
export function facingOut(cloth: GameBody, carrier: Path): GameBody {
  const { positions, triangles } = cloth;
  const [x, , z] = carrier(0).position;
  const [first] = triangles;
  const withAxis = [...positions, x, positions[3 * first[0] + 1], z];
  if (signedVolume(withAxis, ...first, positions.length / 3) < 0) return cloth;
  return { ...cloth, triangles: triangles.map(([a, b, c]): Triangle => [a, c, b]) };
}

/**
 * Binds every particle to one joint, whose matrix is the identity at rest. A particle may stray as far as it is from its
 * nearest pin, so the pins follow exactly.
 */
export function bindToJoint(
  shared: Jolt.SoftBodySharedSettings,
  { positions, masses, pins }: GameBody,
): void {
  shared.mInvBindMatrices.resize(1);
  shared.mSkinnedConstraints.resize(masses.length);
  masses.forEach((_, particle) => {
    const skinned = shared.mSkinnedConstraints.at(particle);
    skinned.mVertex = particle;
    skinned.get_mWeights(0).mWeight = 1;
    skinned.mMaxDistance = Math.min(...pins.map((pin) => distance(positions, pin, particle)));
    skinned.mBackStopDistance = BACKSTOP.distance;
    skinned.mBackStopRadius = BACKSTOP.radius;
  });
  shared.CalculateSkinnedConstraintNormals();
}

/** Moves the joints of a world's garments. */
export class Skinner {
  private readonly joints = new jolt.ArrayMat44();
  private readonly shift = new jolt.Vec3();
  private readonly world: Jolt.JoltInterface;

  constructor(world: Jolt.JoltInterface) {
    this.world = world;
    this.joints.push_back(jolt.Mat44.prototype.sIdentity());
  }

  /** `time` is in s. At 0 the garment is put in its skinned place. */
  pose(garment: Jolt.Body, carrier: Path, time: number): void {
    const [from, to] = [carrier(0).position, carrier(time).position];
    this.shift.Set(to[0] - from[0], to[1] - from[1], to[2] - from[2]);
    this.joints.at(0).SetTranslation(this.shift);
    const root = garment.GetCenterOfMassTransform();
    motionOf(garment).SkinVertices(root, this.joints.data(), 1, time === 0, this.world.GetTempAllocator());
  }

  dispose(): void {
    for (const resource of [this.joints, this.shift]) jolt.destroy(resource);
  }
}
