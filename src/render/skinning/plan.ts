/** Binds cloth or a soft body to the skeleton that it is to follow. */
import type { Body } from '../../types/body.js';
import { addNodeAnchor } from '../add-followers.js';
import type { NodeSync } from '../bindings.js';
import { readBone } from '../bones.js';
import type { Context } from '../context.js';
import type { RestShape } from '../mesh-bodies.js';
import { resampler } from '../scales.js';
import type { GarmentOptionsOf, SceneObjects } from '../types.js';
import { attachGarment, readGarment, type Worn } from './garment.js';
import { hasWeights } from './flesh.js';
import { lentRig, ownRig } from './rig.js';
import { weightsAt } from './weights.js';

/** Distinguishes a garment's binding from the others of its mesh. */
const GARMENT = Object.freeze({});

/**
 * Checks the options, and reads what it needs of the mesh. For a garment, returns a function that skins the new body.
 * @param simulated What is drawn, or its proxy.
 * @param pinned Whether the game gave pins, which on a skinned mesh follow the skinned pose.
 * @param nodes The vertices of a soft body's tetrahedra, in the mesh's space.
 */
export function planGarment(
  context: Context,
  drawn: RestShape,
  simulated: RestShape,
  options: GarmentOptionsOf<SceneObjects>,
  pinned: boolean,
  call: string = 'addCloth',
  nodes?: ArrayLike<number>,
): ((body: Body, fades: boolean) => Worn) | undefined {
  const { renderer } = context;
  const isSkinned = ({ parts }: RestShape): boolean => parts.some(({ mesh }) => hasWeights(renderer, mesh));
  const asked = Object.values(options).some((value) => value !== undefined);
  if (!asked && !(pinned && isSkinned(drawn))) return undefined;
  // A proxy with no weights of its own wears the mesh that it carries.
  const { wearer = simulated === drawn || isSkinned(simulated) ? undefined : drawn.mesh } = options;
  if (wearer !== undefined) renderer.checkNode(wearer, call, 'wearer');
  const owner = wearer ?? drawn.mesh;
  const bone = readBone(renderer, options.bone, [owner, ...renderer.meshesUnder(owner)], call, 'bone');
  const cage = nodes && resampler(simulated, nodes);
  const garment = readGarment(simulated, renderer.worldMatrix(simulated.mesh), options, call, cage);
  const rig =
    wearer || bone
      ? lentRig(context, simulated.standIns.length, owner, bone, call)
      : ownRig(renderer, simulated.mesh, simulated);
  if (cage && !Array.isArray(rig.weights)) rig.weights = weightsAt(rig.weights, cage.nearest());

  return (body, fades) => {
    const worn = attachGarment(
      body,
      garment,
      rig,
      (root) => addNodeAnchor(context, rig.skeleton.meshOf(root), root),
      fades,
    );
    function sync(): NodeSync {
      const undress = context.wearers.dress(body, rig.skeleton.meshOf(worn.root), worn.root, worn.anchor);
      return { drive: worn.drive, checksum: worn.checksum, release: () => (undress(), worn.anchor.remove()) };
    }
    context.bindings.add({ handle: body, node: drawn.mesh, part: GARMENT, sync });
    return worn;
  };
}
