/** Makes a cloth's material draw and light both sides, and restores it when the last cloth stops using it. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

const OVERRIDE = Symbol('billow.twoSided');
type Sides = { backFaceCulling: boolean; twoSidedLighting?: boolean };
type SharedMaterial = Material & Sides & { [OVERRIDE]?: { users: number; before: Sides } };

function acquire(material: SharedMaterial): void {
  if (!material[OVERRIDE]) {
    const before: Sides = { backFaceCulling: material.backFaceCulling };
    if ('twoSidedLighting' in material) before.twoSidedLighting = material.twoSidedLighting;
    Object.defineProperty(material, OVERRIDE, { value: { users: 0, before }, configurable: true });
    material.backFaceCulling = false;
    if ('twoSidedLighting' in material) material.twoSidedLighting = true;
  }
  material[OVERRIDE]!.users++;
}

function release(material: SharedMaterial): void {
  const shared = material[OVERRIDE]!;
  if (--shared.users > 0) return;
  Object.assign(material, shared.before);
  delete material[OVERRIDE];
}

/** It follows the mesh to any material that it is given later. Returns the undo. */
export function makeTwoSided(mesh: Mesh): () => void {
  let current: SharedMaterial[] = [];
  function use(materials: SharedMaterial[]): void {
    materials.forEach(acquire);
    current.forEach(release);
    current = materials;
  }
  function follow(): void {
    if (mesh.isDisposed()) return;
    const material = mesh.material ?? mesh.getScene().defaultMaterial;
    use(((material as MultiMaterial).subMaterials ?? [material]).filter((part) => part !== null));
  }
  follow();
  const observer = mesh.onMaterialChangedObservable.add(follow);
  return () => {
    observer.remove();
    use([]);
  };
}
