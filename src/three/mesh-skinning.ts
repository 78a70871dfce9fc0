/** Switches three.js's skinning on and off, for a mesh that a body is drawn into. */
import { Bone, BufferAttribute, Matrix4, Skeleton } from 'three';
import type { Material, ShaderMaterial, SkinnedMesh } from 'three';
import { override } from '../render/override.js';
import type { MeshSkinning } from '../render/renderer.js';

/** Rays and precise bounds read vertices by these. Older versions have only the first. */
const READERS = ['getVertexPosition', 'getVertexAttribute'] as 'getVertexPosition'[];

/** A game's own vertex shader may not skin. */
const skins = (material: Material): boolean =>
  (material as ShaderMaterial).vertexShader?.includes('skinning_vertex') ??
  !(material as Material & { vertexNode?: unknown }).vertexNode;

/** @param refreshShaders Called when the mesh needs another shader. */
export function createSkinning(
  mesh: SkinnedMesh,
  jointCount: number,
  onRead: () => void,
  refreshShaders: () => void,
): MeshSkinning {
  const lent = mesh.skeleton
    ? undefined
    : {
        skeleton: new Skeleton(Array.from({ length: jointCount }, () => new Bone())),
        bindMatrix: new Matrix4(),
        bindMatrixInverse: new Matrix4(),
      };
  const readers = READERS.filter((name) => name in mesh);
  for (const name of readers) {
    const read = mesh[name];
    override(mesh, name, (...query) => (onRead(), read.apply(mesh, query)));
  }
  let isOn = false;

  const use: MeshSkinning['use'] = (influences) => {
    if (isOn === (isOn = influences !== undefined)) return;
    Object.assign(mesh, lent, { isSkinnedMesh: isOn });
    if (lent && !isOn)
      for (const name of [...Object.keys(lent), 'isSkinnedMesh']) Reflect.deleteProperty(mesh, name);
    for (const [name, [data]] of influences
      ? ([
          ['skinIndex', influences.joints],
          ['skinWeight', influences.weights],
        ] as const)
      : []) {
      // An attribute that is replaced would keep its buffer on the GPU.
      const attribute = mesh.geometry.getAttribute(name) as BufferAttribute | undefined;
      if (attribute) attribute.copyArray(data).needsUpdate = true;
      else mesh.geometry.setAttribute(name, new BufferAttribute(data.slice(), 4));
    }
    refreshShaders();
  };
  return {
    isLent: lent !== undefined,
    influences: 4,
    isPossible: () =>
      Array.isArray(mesh.material)
        ? mesh.material.every((each) => !each || skins(each))
        : skins(mesh.material),
    use,
    pose: (matrices) =>
      lent!.skeleton.bones.forEach((bone, i) => bone.matrixWorld.fromArray(matrices, 16 * i)),
    release() {
      use(undefined);
      for (const name of readers) Reflect.deleteProperty(mesh, name);
      lent?.skeleton.dispose();
    },
  };
}
