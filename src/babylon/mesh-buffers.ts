/**
 * The geometry that replaces a mesh's own while a body deforms it. It grows with room to spare,
 * so that most tears only refill it, and the mesh's submeshes are never rebuilt.
 */
import type { DataBuffer } from '@babylonjs/core/Buffers/dataBuffer.js';
import { Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import { Geometry } from '@babylonjs/core/Meshes/geometry.js';
import type { Mesh } from '@babylonjs/core/Meshes/mesh.js';
import type { SubMesh } from '@babylonjs/core/Meshes/subMesh.js';
import type { Attribute, Layout } from '../render/layout/types.js';
import { boundsOf } from '../../components/math/points.js';

type Range = Pick<SubMesh, 'verticesStart' | 'verticesCount' | 'indexStart' | 'indexCount'>;

const SPARE = 1.25;
const NOTHING: Range = { verticesStart: 0, verticesCount: 0, indexStart: 0, indexCount: 0 };

export class MeshBuffers {
  readonly attributes: Map<string, Attribute> = new Map();
  /** Vertices in the buffers, spare ones included. */
  capacity: number = 0;

  private readonly mesh: Mesh;
  private readonly geometry: Geometry;
  private readonly original: Pick<Mesh, 'geometry' | 'morphTargetManager' | 'isUnIndexed'>;
  private readonly ranges: Map<SubMesh, Range>;
  private indices: Uint32Array = new Uint32Array();
  private vertexCount: number = 0;
  private fewest: number = Infinity;

  constructor(mesh: Mesh) {
    this.mesh = mesh;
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
    this.geometry = new Geometry(Geometry.RandomId(), mesh.getScene());
    this.geometry.applyToMesh(mesh);
  }

  /** Takes the layout's triangles and the attributes that do not move. */
  load(layout: Layout): void {
    const count = (this.vertexCount = layout.vertexSources.length);
    const outgrown = count > this.capacity || layout.indices.length > this.indices.length;
    const shrunk = count <= this.fewest && count !== this.capacity;
    if (outgrown || shrunk || this.capacity === 0) this.allocate(layout, count <= this.fewest ? 1 : SPARE);
    this.fewest = Math.min(this.fewest, count);

    for (const [kind, { data, size }] of layout.attributes) {
      if (kind === 'position' || kind === 'normal') continue;
      const target = this.attributes.get(kind)!.data;
      for (let vertex = 0; vertex < count; vertex++) {
        const from = size * layout.vertexSources[vertex];
        for (let part = 0; part < size; part++) target[size * vertex + part] = data[from + part];
      }
      this.geometry.updateVerticesData(kind, target);
    }
    this.indices.fill(0).set(layout.indices);
    this.geometry.updateIndices(this.indices, 0, true);
    this.fitSubMeshes(layout);
  }

  /** Sends what moved to the GPU, and brings the bounds and picking up to date. */
  upload(): void {
    const positions = this.attributes.get('position')!.data;
    // Spare vertices lie on a real one, for any code that measures the whole buffer.
    for (let i = 3 * Math.max(1, this.vertexCount); i < positions.length; i++)
      positions[i] = positions[i - 3];
    this.geometry.updateVerticesData('position', positions);
    for (const kind of ['normal', 'tangent']) {
      const attribute = this.attributes.get(kind);
      if (attribute) this.geometry.getVertexBuffer(kind)?.update(attribute.data);
    }
    const box = boundsOf(positions, Math.max(1, this.vertexCount));
    const [least, greatest] = [Vector3.FromArray(box), Vector3.FromArray(box, 3)];
    for (const mesh of [this.mesh, ...this.mesh.instances]) {
      const bounds = mesh.getBoundingInfo();
      bounds.reConstruct(least, greatest, mesh.getWorldMatrix());
      for (const subMesh of mesh.subMeshes) subMesh.setBoundingInfo(bounds);
    }
  }

  /** Gives the mesh back its own geometry. */
  release(): void {
    const { mesh, original } = this;
    const owner = original.geometry;
    if (mesh.isDisposed()) return owner?.meshes.length === 0 ? owner.dispose() : undefined;
    for (const [subMesh, range] of this.ranges)
      this.setRange(subMesh, original.isUnIndexed ? NOTHING : range);
    owner?.applyToMesh(mesh);
    if (this.geometry.meshes.length === 0) this.geometry.dispose();
    for (const [subMesh, range] of this.ranges) {
      this.setRange(subMesh, range);
      subMesh.setBoundingInfo(null as never).refreshBoundingInfo();
    }
    mesh.isUnIndexed = original.isUnIndexed;
    mesh.morphTargetManager = original.morphTargetManager;
    mesh.synchronizeInstances();
    for (const instance of mesh.instances) instance.refreshBoundingInfo();
  }

  private allocate(layout: Layout, room: number): void {
    // Babylon replaces the submeshes as soon as one of them reaches past a buffer.
    for (const subMesh of this.mesh.subMeshes ?? []) this.setRange(subMesh, NOTHING);
    const triangles = Math.max(1, layout.indices.length / 3);
    const grows = layout.indices.length > this.indices.length;
    this.capacity = Math.max(1, Math.ceil(room * layout.vertexSources.length));
    this.indices = new Uint32Array(3 * Math.ceil(grows ? room * triangles : triangles));
    const sizes = new Map([['position', 3]]);
    if (layout.hasNormals) sizes.set('normal', 3);
    for (const [kind, { size }] of layout.attributes) if (!sizes.has(kind)) sizes.set(kind, size);
    for (const [kind, size] of sizes) {
      const data = new Float32Array(size * this.capacity);
      this.attributes.set(kind, { data, size });
      this.geometry.setVerticesData(kind, data, true, size);
    }
    this.geometry.setIndices(this.indices, null, true, true);
  }

  /** Triangles that the game's mesh never had, such as a fracture cap's, join the submesh that ends last. */
  private fitSubMeshes({ triangleStarts }: Layout): void {
    const moved = (index: number): number =>
      triangleStarts ? 3 * triangleStarts[Math.floor(index / 3)] : index;
    const lastEnd = Math.max(
      ...Array.from(this.ranges.values(), (range) => range.indexStart + range.indexCount),
    );
    for (const subMesh of this.mesh.subMeshes) {
      const range = this.ranges.get(subMesh);
      const indexStart = range ? moved(range.indexStart) : 0;
      const end = range ? range.indexStart + range.indexCount : lastEnd;
      const indexCount = (end === lastEnd ? this.indices.length : moved(end)) - indexStart;
      this.setRange(subMesh, { verticesStart: 0, verticesCount: this.capacity, indexStart, indexCount });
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
