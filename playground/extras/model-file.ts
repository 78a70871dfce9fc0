/** Reads a .glb or an .obj into one mesh's worth of data. It is loaded, with Babylon's loaders, on first use. */
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import '@babylonjs/loaders/OBJ/objFileLoader.js';

/** Plain data, which outlives the scenes that show it. */
export interface Model {
  data: VertexData;
  /** Its colour texture, where all its parts share one. */
  picture?: { pixels: ArrayBufferView; width: number; height: number };
}

/** One part as it stands in the world, with the same attributes as every other part. */
function bake(mesh: AbstractMesh): VertexData {
  const data = new VertexData();
  const count = mesh.getTotalVertices();
  const indices = mesh.getIndices();
  mesh.skeleton?.prepare(true);
  data.positions = Float32Array.from(mesh.getPositionData(true, true)!);
  data.indices = indices?.length
    ? Uint32Array.from(indices)
    : Uint32Array.from({ length: count }, (_, i) => i);
  data.uvs = Float32Array.from(mesh.getVerticesData('uv') ?? new Float32Array(2 * count));
  data.normals = new Float32Array(3 * count);
  const normals = mesh.isVerticesDataPresent('normal') && mesh.getNormalsData(true, true);
  if (normals) data.normals.set(normals);
  else VertexData.ComputeNormals(data.positions, data.indices, data.normals);
  return data.transform(mesh.computeWorldMatrix(true));
}

async function pictureOf(mesh: AbstractMesh): Promise<Model['picture']> {
  const texture = (mesh.material as PBRMaterial | null)?.albedoTexture;
  const pixels = await texture?.readPixels();
  return pixels ? { pixels, ...texture!.getSize() } : undefined;
}

export async function readModel(file: File, scene: Scene): Promise<Model> {
  const container = await LoadAssetContainerAsync(file, scene, {
    pluginExtension: file.name.slice(-4).toLowerCase(),
    pluginOptions: {
      obj: { skipMaterials: true },
      gltf: {
        animationStartMode: 0,
        useSRGBBuffers: false,
        preprocessUrlAsync: () => Promise.reject(new Error('it refers to other files, and none is fetched')),
      },
    },
  });
  try {
    const parts = container.meshes.filter((mesh) => mesh.getTotalVertices() >= 3);
    if (parts.length === 0) throw new Error('it has no triangles');
    const [first, ...others] = parts.map(bake);
    const oneMaterial = parts.every(({ material }) => material === parts[0].material);
    return { data: first.merge(others, true), picture: oneMaterial ? await pictureOf(parts[0]) : undefined };
  } finally {
    container.dispose();
  }
}
