/** Keeps a view of its body for each simulated mesh that uses a material, for just as long as it does. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Body } from '../../types/body.js';
import { bodyOf, type BoundMesh } from '../../render/bound-mesh.js';

/** Something drawn from a body's state. It is rebuilt whenever the body's revision changes. */
export interface BodyView {
  /** Called before each frame. */
  update?(): void;
  dispose?(): void;
}

export type CreateView = (mesh: Mesh, body: Body, particleOfVertex: Uint32Array) => BodyView;

export function usesMaterial(mesh: AbstractMesh, material: Material): boolean {
  return mesh.subMeshes?.some((subMesh) => subMesh.getMaterial(false) === material) ?? false;
}

export class BodyViews {
  private readonly views = new Map<AbstractMesh, { view: BodyView; bound: BoundMesh; revision: number }>();
  private readonly material: Material;
  private create: CreateView;

  constructor(material: Material, create: CreateView) {
    this.material = material;
    this.create = create;
    // After the simulation has advanced, and before anything is culled or drawn.
    const beforeFrame = material.getScene().onBeforeActiveMeshesEvaluationObservable;
    const observer = beforeFrame.add(() => this.update());
    material.onDisposeObservable.add(() => {
      beforeFrame.remove(observer);
      this.restart(create);
    });
  }

  has(mesh: AbstractMesh): boolean {
    return this.views.has(mesh);
  }

  /** Drops every view. The next frame makes new ones with `create`. */
  restart(create: CreateView): void {
    this.create = create;
    for (const mesh of this.views.keys()) this.drop(mesh);
  }

  private drop(mesh: AbstractMesh): void {
    this.views.get(mesh)?.view.dispose?.();
    this.views.delete(mesh);
    if (!mesh.isDisposed()) mesh._markSubMeshesAsAttributesDirty();
  }

  private update(): void {
    for (const [mesh, { bound, revision }] of this.views) {
      const current = !mesh.isDisposed() && bodyOf(mesh) === bound && bound.body.revision === revision;
      if (!current || !usesMaterial(mesh, this.material)) this.drop(mesh);
    }
    for (const mesh of this.material.getScene().meshes as Mesh[]) {
      const bound = this.views.has(mesh) ? undefined : bodyOf(mesh);
      if (!bound || !usesMaterial(mesh, this.material)) continue;
      const { body, particleOfVertex } = bound;
      this.views.set(mesh, {
        view: this.create(mesh, body, particleOfVertex),
        bound,
        revision: body.revision,
      });
      mesh._markSubMeshesAsAttributesDirty();
    }
    for (const [mesh, { view }] of this.views) if (mesh.isEnabled()) view.update?.();
  }
}
