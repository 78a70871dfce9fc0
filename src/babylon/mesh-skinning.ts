/**
 * Lets Babylon skin a mesh that a body is drawn into. Babylon draws with the old shader while a new one compiles, so the mesh
 * keeps one that skins. While Billow places the vertices, they follow the identity matrix that comes after a skeleton's own.
 */
import type { Bone } from '@babylonjs/core/Bones/bone.js';
import type { Skeleton } from '@babylonjs/core/Bones/skeleton.js';
import type { Material } from '@babylonjs/core/Materials/material.js';
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import { override } from '../render/override.js';
import type { MeshSkinning } from '../render/renderer.js';
import type { VertexArrays } from '../render/vertex-arrays.js';
import { materialsOf } from './two-sided.js';

/** A game's own vertex shader may not skin. */
const skins = (material: Material): boolean =>
  !['ShaderMaterial', 'NodeMaterial'].includes(material.getClassName());

/** Its classes are those of the wearer's, so that a game with no skeletons does not load them. */
function createSkeleton(like: Skeleton, jointCount: number): Skeleton {
  const skeleton = new (like.constructor as typeof Skeleton)('billow', 'billow', like.getScene());
  for (let i = 0; i < jointCount; i++)
    new (like.bones[0].constructor as typeof Bone)('billow', skeleton, null, Matrix.Identity());
  like.getScene().removeSkeleton(skeleton);
  return skeleton;
}

export function createSkinning(
  mesh: Mesh,
  arrays: VertexArrays,
  wearer: Mesh,
  jointCount: number,
  onRead: () => void,
): MeshSkinning {
  const { numBoneInfluencers, _generatePointsArray } = mesh;
  const lent =
    !mesh.skeleton && wearer.skeleton?.bones.length ? createSkeleton(wearer.skeleton, jointCount) : undefined;
  if (lent) Object.assign(mesh, { skeleton: lent, numBoneInfluencers: 4 });
  const { skeleton } = mesh;
  override(mesh, '_generatePointsArray', () => (onRead(), _generatePointsArray.call(mesh)));
  // Skinning on the processor would write over the body's vertices.
  override(mesh, 'applySkeleton', () => mesh);

  function write(kind: string, data: Float32Array): void {
    const buffer = mesh.getVertexBuffer(kind);
    if ((buffer?.getData() as Float32Array | undefined)?.length === data.length) buffer!.update(data);
    else mesh.geometry!.setVerticesData(kind, data, true, 4);
  }
  let identities: Float32Array | undefined;
  return {
    isLent: lent !== undefined,
    influences: mesh.numBoneInfluencers,
    isPossible: () =>
      skeleton !== null &&
      mesh.skeleton === skeleton &&
      mesh.useBones &&
      mesh.computeBonesUsingShaders &&
      materialsOf(mesh).every(skins),
    use(influences) {
      const length = 4 * arrays.capacity;
      if (
        !skeleton ||
        (!influences && identities?.length === length && identities[0] === skeleton.bones.length)
      )
        return;
      identities = influences ? undefined : new Float32Array(length).fill(skeleton.bones.length);
      ['', 'Extra'].slice(0, Math.ceil(mesh.numBoneInfluencers / 4)).forEach((suffix, set) => {
        write(`matricesIndices${suffix}`, influences?.joints[set] ?? identities!);
        write(
          `matricesWeights${suffix}`,
          influences?.weights[set] ?? identities!.map((_, i) => +(set + (i % 4) === 0)),
        );
      });
    },
    pose: (matrices) =>
      lent!.bones.forEach((bone, i) => {
        Matrix.FromArrayToRef(matrices, 16 * i, bone.getLocalMatrix());
        bone.markAsDirty();
      }),
    release() {
      for (const name of ['_generatePointsArray', 'applySkeleton']) Reflect.deleteProperty(mesh, name);
      if (lent && mesh.skeleton === lent) Object.assign(mesh, { skeleton: null, numBoneInfluencers });
      lent?.dispose();
    },
  };
}
