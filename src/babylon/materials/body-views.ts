/** Keeps a view of its body for each simulated mesh that uses a material, for just as long as it does. */
import type { Material } from '@babylonjs/core/Materials/material.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { Body } from '../../types/body.js';
import { bodyOf, type BoundMesh } from '../../render/bound-mesh.js';
import { drawnObservableOf } from '../frames.js';

/** Something drawn from a body's state. */
export interface BodyView {
  /** Called at first, and whenever the body's revision changes. */
  load(particleOfVertex: Uint32Array): void;
  /** Called before each frame. */
  update(): void;
  dispose(): void;
}

export type CreateView = (mesh: Mesh, body: Body) => BodyView;

export function usesMaterial(mesh: AbstractMesh, material: Material): boolean {
  return mesh.subMeshes?.some((subMesh) => subMesh.getMaterial(false) === material) ?? false;
}

export class BodyViews {
  private readonly views = new Map<AbstractMesh, { view: BodyView; bound: BoundMesh }>();
  private readonly material: Material;
  private create: CreateView | undefined;

  constructor(material: Material, create?: CreateView) {
    this.material = material;
    this.create = create;
    const scene = material.getScene();
    const drawing = drawnObservableOf(scene).add(() => {
      this.refresh();
      for (const { view } of this.views.values()) view.update();
    });
    // `freezeActiveMeshes()` keeps what exists when it looks, which may be before any frame.
    const looking = scene.onBeforeActiveMeshesEvaluationObservable.add(() => this.refresh());
    material.onDisposeObservable.add(() => {
      drawnObservableOf(scene).remove(drawing);
      scene.onBeforeActiveMeshesEvaluationObservable.remove(looking);
      this.restart(undefined);
    });
  }

  has(mesh: AbstractMesh): boolean {
    return this.views.has(mesh);
  }

  /** Drops every view. The next frame makes new ones with `create`. */
  restart(create: CreateView | undefined): void {
    this.create = create;
    for (const { view } of this.views.values()) view.dispose();
    this.views.clear();
  }

  private refresh(): void {
    const { views, material, create } = this;
    if (!create) return;
    let changed = false;
    for (const [mesh, entry] of views) {
      const bound = mesh.isDisposed() || !usesMaterial(mesh, material) ? undefined : bodyOf(mesh);
      if (bound === entry.bound) continue;
      if (bound?.body === entry.bound.body) {
        entry.view.load((entry.bound = bound).particleOfVertex);
      } else {
        entry.view.dispose();
        changed = views.delete(mesh);
      }
    }
    for (const mesh of material.getScene().meshes as Mesh[]) {
      const bound = views.has(mesh) ? undefined : bodyOf(mesh);
      if (!bound || !usesMaterial(mesh, material)) continue;
      const view = create(mesh, bound.body);
      views.set(mesh, { view, bound });
      view.load(bound.particleOfVertex);
      view.update();
      changed = true;
    }
    if (changed) material.markDirty(true);
  }
}
