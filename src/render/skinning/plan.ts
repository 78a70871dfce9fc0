/** Binds cloth to the skeleton that it is to follow. */
import { translationOf } from '../../../components/math/matrix.js';
import type { Body } from '../../types/body.js';
import { addNodeAnchor } from '../add-followers.js';
import { readBone } from '../bones.js';
import type { Named } from '../checks.js';
import type { Context } from '../context.js';
import type { RestShape } from '../mesh-bodies.js';
import type { GarmentOptionsOf, SceneObjects } from '../types.js';
import { attachGarment, readGarment } from './garment.js';
import { bonesByJoint, rigOf } from './rig.js';

/** Distinguishes a garment's binding from the others of its mesh. */
const GARMENT = Object.freeze({});

/**
 * Checks the options, and reads what it needs of the mesh. For a garment, returns a function that skins the new body.
 * @param pinned Whether the game gave pins, which on a skinned mesh follow the skinned pose.
 */
export function planGarment(
  context: Context,
  mesh: Named,
  { mesh: simulated, meshData }: RestShape,
  options: GarmentOptionsOf<SceneObjects>,
  pinned: boolean,
): ((body: Body) => void) | undefined {
  const { renderer } = context;
  const asked = Object.values(options).some((value) => value !== undefined);
  if (!asked && !(pinned && renderer.isSkinned(mesh))) return undefined;
  // A proxy with no weights of its own wears the mesh that it carries.
  const { wearer = simulated === mesh || renderer.isSkinned(simulated) ? undefined : mesh } = options;
  if (wearer !== undefined) renderer.checkNode(wearer, 'addCloth', 'wearer');
  const owners = wearer ? [wearer, ...renderer.meshesUnder(wearer)] : [mesh];
  const bone = readBone(renderer, options.bone, owners, 'addCloth', 'bone');
  const garment = readGarment(simulated, meshData, renderer.worldMatrix(simulated), options);
  const rig = rigOf(renderer, simulated, garment.points.length / 3, wearer, bone);
  const bones = bonesByJoint(renderer, rig.node);

  return (body) => {
    const sync = attachGarment<Named>(body, garment, {
      weights: rig.weights,
      boneOf: (joint) => bones.get(joint),
      parentOf: (child) => renderer.parentBone(child),
      positionOf: (joint) => translationOf(renderer.worldMatrix(rig.node, joint)),
      pose: (root, frame) => renderer.skeletonPose(rig.node, root, frame),
      addAnchor: (root) => addNodeAnchor(context, rig.node, root),
    });
    context.bindings.add({ handle: body, node: mesh, part: GARMENT, sync: () => sync });
  };
}
