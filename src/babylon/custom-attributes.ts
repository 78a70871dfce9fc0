/** Babylon's glTF loader drops the attributes that it does not know, such as painted pins. This extension keeps them. */
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

/** What it needs of the loader, which has no public way to read an accessor. */
interface Loader {
  gltf: { accessors: { count: number }[] };
  _loadMeshPrimitiveAsync(...args: unknown[]): Promise<AbstractMesh>;
  _loadFloatAccessorAsync(context: string, accessor: unknown): Promise<Float32Array>;
}

/**
 * An extension for Babylon's glTF loader, which keeps each attribute whose name starts with an underscore.
 * Register it once, before loading: `registerGLTFExtension('billow', false, customAttributes)`.
 */
export function customAttributes(given: unknown): { name: string; enabled: boolean; dispose(): void } {
  const loader = given as Loader;
  const extension = {
    name: 'billow',
    enabled: true,
    dispose() {},
    async _loadMeshPrimitiveAsync(...args: unknown[]): Promise<AbstractMesh> {
      const mesh = await loader._loadMeshPrimitiveAsync(...args);
      const { attributes } = args[4] as { attributes: Record<string, number> };
      for (const [name, index] of Object.entries(attributes)) {
        if (!name.startsWith('_') || mesh.isAnInstance) continue;
        const accessor = loader.gltf.accessors[index];
        const data = await loader._loadFloatAccessorAsync(`/accessors/${index}`, accessor);
        (mesh as Mesh).setVerticesData(name, data, false, data.length / accessor.count);
      }
      return mesh;
    },
  };
  return extension;
}
