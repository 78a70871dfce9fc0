/** The geometry that replaces a mesh's own while a body deforms it. The mesh's submeshes are never rebuilt. */
import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Geometry } from '@babylonjs/core/Meshes/geometry.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import { bodyOf } from '../render/bound-mesh.js';
import { override } from '../render/override.js';
import type { MeshBuffers, MeshSkinning } from '../render/renderer.js';
import type { VertexArrays } from '../render/vertex-arrays.js';
import { createSkinning } from './mesh-skinning.js';
import { materialsOf } from './two-sided.js';

type Range = Pick<SubMesh, 'verticesStart' | 'verticesCount' | 'indexStart' | 'indexCount'>;

const NOTHING: Range = { verticesStart: 0, verticesCount: 0, indexStart: 0, indexCount: 0 };

export class BabylonBuffers implements MeshBuffers {
  private readonly mesh: Mesh;
  private readonly geometry: Geometry;
  private readonly original: Pick<Mesh, 'geometry' | 'morphTargetManager' | 'isUnIndexed'>;
  private readonly ranges: Map<SubMesh, Range>;
  private readonly arrays: VertexArrays;

  constructor(mesh: Mesh, arrays: VertexArrays) {
    this.mesh = mesh;
    this.arrays = arrays;
    const { morphTargetManager, isUnIndexed } = mesh;
    const rangeOf = ({ verticesStart, verticesCount, indexStart, indexCount }: Range): Range => ({
      verticesStart,
      verticesCount,
      indexStart,
      indexCount,
    });
    this.ranges = new Map((mesh.subMeshes ?? []).map((subMesh) => [subMesh, rangeOf(subMesh)]));
    mesh.isUnIndexed = false;
    // Geometry that only other meshes hold would be disposed with the last of them.
    if (mesh.geometry && mesh.geometry.meshes.length > 1) mesh.makeGeometryUnique();
    this.original = { geometry: mesh.geometry, morphTargetManager, isUnIndexed };
    mesh.morphTargetManager = null;
    // A level of detail that draws no body still has the rest shape. A level that hides the mesh is kept.
    const { getLOD } = mesh;
    override(mesh, 'getLOD', (...query) => {
      const level = getLOD.apply(mesh, query);
      return level && !bodyOf(level) ? mesh : level;
    });
    if (mesh.skeleton) this.cloneUndressed();
    this.geometry = new Geometry(Geometry.RandomId(), mesh.getScene());
    this.geometry.applyToMesh(mesh);
  }

  load(replaced: boolean): void {
    const { attributes, indices } = this.arrays;
    if (replaced) {
      // Babylon replaces the submeshes as soon as one of them reaches past a buffer.
      for (const subMesh of this.mesh.subMeshes ?? []) this.setRange(subMesh, NOTHING);
      for (const [kind, { data, size }] of attributes) this.geometry.setVerticesData(kind, data, true, size);
      this.geometry.setIndices(indices, null, true, true);
    } else {
      for (const [kind, { data }] of attributes) this.geometry.updateVerticesData(kind, data);
      this.geometry.updateIndices(indices, 0, true);
    }
    this.fitSubMeshes();
    if (replaced) this.refreshShaders();
  }

  upload(withUvs: boolean): void {
    const { attributes } = this.arrays;
    // `updateVerticesData` would do this too, but also have every material look for its shader again.
    this.geometry._resetPointsArrayCache();
    for (const kind of ['position', 'normal', 'tangent']) {
      const attribute = attributes.get(kind);
      if (attribute) this.geometry.getVertexBuffer(kind)?.update(attribute.data);
    }
    if (withUvs) this.geometry.getVertexBuffer('uv')?.update(attributes.get('uv')!.data);
  }

  setBounds(box: number[]): void {
    const [least, greatest] = [Vector3.FromArray(box), Vector3.FromArray(box, 3)];
    for (const mesh of [this.mesh, ...this.mesh.instances]) {
      const bounds = mesh.getBoundingInfo();
      bounds.reConstruct(least, greatest, mesh.getWorldMatrix());
      for (const subMesh of mesh.subMeshes) subMesh.setBoundingInfo(bounds);
    }
  }

  createSkinning(wearer: Mesh, jointCount: number, onRead: () => void): MeshSkinning {
    if (!this.mesh.skeleton) this.cloneUndressed();
    return createSkinning(this.mesh, this.arrays, wearer, jointCount, onRead);
  }

  isReplaced(): boolean {
    return this.mesh.geometry !== this.geometry;
  }

  release(): void {
    const { mesh, original } = this;
    const owner = original.geometry;
    for (const name of ['getLOD', 'clone']) Reflect.deleteProperty(mesh, name);
    if (mesh.isDisposed()) return owner?.meshes.length === 0 ? owner.dispose() : undefined;
    if (this.isReplaced()) {
      for (const unused of [owner, this.geometry]) if (unused?.meshes.length === 0) unused.dispose();
      return;
    }
    this.giveBack(mesh, owner, this.ranges);
    if (this.geometry.meshes.length === 0) this.geometry.dispose();
    this.refreshShaders();
  }

  /** The body's geometry has no weights that a clone's skeleton could move. So a clone is of the mesh as the game made it. */
  private cloneUndressed(): void {
    const { mesh, original } = this;
    const { clone, skeleton, numBoneInfluencers } = mesh;
    override(mesh, 'clone', (...query) => {
      const copy = clone.apply(mesh, query);
      const ranges = mesh.subMeshes.flatMap((subMesh, i) =>
        this.ranges.has(subMesh) ? [[copy.subMeshes[i], this.ranges.get(subMesh)!] as const] : [],
      );
      if (!skeleton) Object.assign(copy, { skeleton, numBoneInfluencers });
      this.giveBack(copy, original.geometry!.copy(Geometry.RandomId()), new Map(ranges));
      return copy;
    });
  }

  private giveBack(mesh: Mesh, geometry: Geometry | null, ranges: Map<SubMesh, Range>): void {
    const { original } = this;
    for (const [subMesh, range] of ranges) this.setRange(subMesh, original.isUnIndexed ? NOTHING : range);
    geometry?.applyToMesh(mesh);
    for (const [subMesh, range] of ranges) {
      this.setRange(subMesh, range);
      subMesh.setBoundingInfo(null as never).refreshBoundingInfo();
    }
    mesh.isUnIndexed = original.isUnIndexed;
    mesh.morphTargetManager = original.morphTargetManager;
    mesh.synchronizeInstances();
    for (const instance of mesh.instances) instance.refreshBoundingInfo();
  }

  /** A frozen material keeps the shader that it has, which may skin or morph vertices that are posed already. */
  private refreshShaders(): void {
    for (const material of materialsOf(this.mesh)) if (material.isFrozen) material.markDirty(true);
  }

  private fitSubMeshes(): void {
    const { arrays, ranges } = this;
    const known = [...ranges.keys()];
    const moved = arrays.moved(
      Array.from(ranges.values(), (range) => ({ start: range.indexStart, count: range.indexCount })),
    );
    for (const subMesh of this.mesh.subMeshes) {
      const { start, count } = moved[known.indexOf(subMesh)] ?? { start: 0, count: arrays.indices.length };
      this.setRange(subMesh, {
        verticesStart: 0,
        verticesCount: arrays.capacity,
        indexStart: start,
        indexCount: count,
      });
    }
    this.mesh.synchronizeInstances();
  }

  private setRange(subMesh: SubMesh, range: Range): void {
    Object.assign(subMesh, range);
    // Babylon caches a wireframe's lines, and has no public way to say that the triangles changed.
    const inner = subMesh as unknown as { _linesIndexBuffer: DataBuffer | null };
    if (inner._linesIndexBuffer) this.mesh.getEngine()._releaseBuffer(inner._linesIndexBuffer);
    inner._linesIndexBuffer = null;
  }
}
