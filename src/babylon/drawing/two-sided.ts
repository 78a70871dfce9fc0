/** Has a cloth's material draw and light both sides, and puts it back when the last cloth stops using it. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { MultiMaterial } from '@babylonjs/core/Materials/multiMaterial.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';

const LOAN = Symbol('billow.twoSided');
type Sides = { backFaceCulling: boolean; twoSidedLighting?: boolean };
type Borrowed = Material & Sides & { [LOAN]?: { users: number; before: Sides } };

function borrow(material: Borrowed): void {
  if (!material[LOAN]) {
    const before: Sides = { backFaceCulling: material.backFaceCulling };
    if ('twoSidedLighting' in material) before.twoSidedLighting = material.twoSidedLighting;
    Object.defineProperty(material, LOAN, { value: { users: 0, before }, configurable: true });
    material.backFaceCulling = false;
    if ('twoSidedLighting' in material) material.twoSidedLighting = true;
  }
  material[LOAN]!.users++;
}

function giveBack(material: Borrowed): void {
  const loan = material[LOAN]!;
  if (--loan.users > 0) return;
  Object.assign(material, loan.before);
  delete material[LOAN];
}

/** It follows the mesh to any material that it is given later. Returns the undo. */
export function makeTwoSided(mesh: Mesh): () => void {
  let borrowed: Borrowed[] = [];
  function use(materials: Borrowed[]): void {
    materials.forEach(borrow);
    borrowed.forEach(giveBack);
    borrowed = materials;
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
