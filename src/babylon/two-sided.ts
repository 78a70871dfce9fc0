/** Makes a Babylon material draw and light both sides. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

/** The settings that give two sides, of which a material may have any. A simple PBR material has `doubleSided`. */
const TWO_SIDED = { doubleSided: true, backFaceCulling: false, twoSidedLighting: true };

export function materialsOf(mesh: Mesh): Material[] {
  const material = mesh.material ?? mesh.getScene().defaultMaterial;
  return ((material as MultiMaterial).subMaterials ?? [material]).filter((part) => part !== null);
}

/** Returns the undo. */
export function makeTwoSided(material: Material): () => void {
  const wanted = Object.entries(TWO_SIDED).filter(([name]) => name in material);
  const before = wanted.map(([name]) => [name, material[name as keyof Material]]);
  function apply(settings: unknown[][]): void {
    Object.assign(material, Object.fromEntries(settings));
    // A frozen material would keep its old shader.
    if (material.isFrozen) material.markDirty(true);
  }
  apply(wanted);
  return () => apply(before);
}
