/** Reads a .glb or an .obj into one mesh's worth of data. It is loaded, with Babylon's loaders, on first use. */
import { LoadAssetContainerAsync } from '@babylonjs/core/Loading/sceneLoader.js';
import type { AssetContainer } from '@babylonjs/core/assetContainer.js';
import { Material } from '@babylonjs/core/Materials/material.js';
import type { PBRMaterial } from '@babylonjs/core/Materials/PBR/pbrMaterial.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import { VertexData } from '@babylonjs/core/Meshes/mesh.vertexData.js';
import type { Scene } from '@babylonjs/core/scene.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/KHR_mesh_quantization.js';
import '@babylonjs/loaders/glTF/2.0/glTFLoader.js';
import '@babylonjs/loaders/glTF/2.0/Extensions/ExtrasAsMetadata.js';
import { registerGLTFExtension } from '@babylonjs/loaders/glTF/2.0/glTFLoaderExtensionRegistry.js';
import { customAttributes } from '../../src/babylon/index.js';

registerGLTFExtension('billow', false, customAttributes);

/** Plain data, which outlives the scenes that show it. */
export interface Model {
  data: VertexData;
  /** Its colour texture, where all its parts share one. */
  picture?: { pixels: ArrayBufferView; width: number; height: number };
  /** The whole file, if it sets itself up by custom properties. */
  glb?: Uint8Array;
}

/** One part as it stands in the world, with the same attributes as every other part. */
function bake(mesh: AbstractMesh, withUvs: boolean): VertexData {
  const data = new VertexData();
  const count = mesh.getTotalVertices();
  const indices = mesh.getIndices();
  mesh.skeleton?.prepare(true);
  data.positions = Float32Array.from(mesh.getPositionData(true, true)!);
  data.indices = indices?.length
    ? Uint32Array.from(indices)
    : Uint32Array.from({ length: count }, (_, i) => i);
  // glTF's triangles wind the other way from those of a plain Babylon mesh.
  data.indices.reverse();
  if (withUvs) data.uvs = Float32Array.from(mesh.getVerticesData('uv') ?? new Float32Array(2 * count));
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

export async function load(glb: Uint8Array, scene: Scene): Promise<AssetContainer> {
  let reason = 'it is not a .glb, or is damaged, or is compressed with Draco, meshopt or KTX2';
  const preprocessUrlAsync = (): Promise<string> =>
    Promise.reject(new Error((reason = 'it refers to other files, and none is fetched')));
  try {
    return await LoadAssetContainerAsync(glb, scene, {
      pluginExtension: '.glb',
      pluginOptions: {
        gltf: { animationStartMode: 0, createInstances: false, useSRGBBuffers: false, preprocessUrlAsync },
      },
    });
  } catch (cause) {
    throw new Error(reason, { cause });
  }
}

export async function readModel(file: File, scene: Scene): Promise<Model> {
  const glb = /\.obj$/i.test(file.name)
    ? await (await import('./obj-file.js')).objToGlb(file)
    : new Uint8Array(await file.arrayBuffer());
  const container = await load(glb, scene);
  try {
    const parts = container.meshes.filter(
      (mesh) => mesh.getTotalVertices() >= 3 && mesh.material?.fillMode === Material.TriangleFillMode,
    );
    if (parts.length === 0) throw new Error('it has no triangles');
    const withUvs = parts.some((part) => part.isVerticesDataPresent('uv'));
    const [first, ...others] = parts.map((part) => bake(part, withUvs));
    const oneMaterial = parts.every(({ material }) => material === parts[0].material);
    const isAuthored = [...container.meshes, ...container.transformNodes].some(({ metadata }) =>
      Object.keys(metadata?.gltf?.extras ?? {}).some((key) => key.toLowerCase() === 'billow'),
    );
    return {
      data: first.merge(others, true),
      picture: oneMaterial ? await pictureOf(parts[0]) : undefined,
      glb: isAuthored ? glb : undefined,
    };
  } finally {
    container.dispose();
  }
}
