/** The geometry that replaces a mesh's own while a body deforms it. The mesh's own is never written to. */
import { Box3, BufferAttribute, BufferGeometry, DynamicDrawUsage, IntType, Sphere } from 'three';
import type { Material, Mesh, SkinnedMesh, Vector3 } from 'three';
import { override } from '../render/override.js';
import type { MeshBuffers, MeshSkinning } from '../render/renderer.js';
import type { VertexArrays } from '../render/vertex-arrays.js';
import { is } from './checks.js';
import { createSkinning } from './mesh-skinning.js';
import { rootOf } from './transforms.js';

const MOVING = ['position', 'normal', 'tangent'];

const originals = new WeakMap<BufferGeometry, BufferGeometry>();

/** The geometry that the game gave a mesh, whether or not a body draws the mesh now. */
export const ownGeometryOf = ({ geometry }: Mesh): BufferGeometry => originals.get(geometry) ?? geometry;

/** Whether shaders read an attribute as integers, which floats cannot stand in for. */
function isInteger(attribute: BufferAttribute | undefined): attribute is BufferAttribute {
  const array = attribute?.array;
  return attribute?.gpuType === IntType || array instanceof Int32Array || array instanceof Uint32Array;
}

export const materialsOf = ({ material }: Mesh): Material[] =>
  (Array.isArray(material) ? material : [material]).filter(Boolean);

/** Without the weights that skin it, a clone could not draw the body's geometry. So it is of the mesh as the game made it. */
function cloneAs(mesh: Mesh, own: object): void {
  const { clone } = mesh;
  override(mesh, 'clone', (recursive) => Object.assign(clone.call(mesh, recursive), own));
}

/** Makes a skinned mesh draw and pick its vertices as they are, and keep its skeleton. Returns the undo. */
function suspendSkinning(
  mesh: SkinnedMesh,
  bounds: Pick<SkinnedMesh, 'boundingBox' | 'boundingSphere'>,
): () => void {
  const { isSkinnedMesh, boundingBox, boundingSphere } = mesh;
  const applyBoneTransform = (_: number, point: Vector3): Vector3 => point;
  cloneAs(mesh, { geometry: mesh.geometry, boundingBox: null, boundingSphere: null });
  Object.assign(mesh, bounds, { isSkinnedMesh: false, applyBoneTransform });
  return () => {
    Object.assign(mesh, { isSkinnedMesh, boundingBox, boundingSphere });
    Reflect.deleteProperty(mesh, 'applyBoneTransform');
  };
}

export class ThreeBuffers implements MeshBuffers {
  private readonly mesh: Mesh;
  private readonly arrays: VertexArrays;
  private readonly original: BufferGeometry;
  private readonly bounds = { boundingBox: new Box3(), boundingSphere: new Sphere() };
  private readonly resumeSkinning: (() => void) | undefined;
  private geometry: BufferGeometry | undefined;

  constructor(mesh: Mesh, arrays: VertexArrays) {
    this.mesh = mesh;
    this.arrays = arrays;
    this.original = mesh.geometry;
    // The game can no longer reach it to free its buffers, unless another mesh draws it.
    if (rootOf(mesh).getObjectsByProperty('geometry', this.original).length === 1) this.original.dispose();
    if (is(mesh, 'SkinnedMesh')) this.resumeSkinning = suspendSkinning(mesh as SkinnedMesh, this.bounds);
    this.refreshShaders();
  }

  load(replaced: boolean): void {
    // A buffer on the GPU cannot change its size.
    if (replaced) this.replace();
    const geometry = this.geometry!;
    for (const attribute of [geometry.index!, ...Object.values(geometry.attributes)])
      attribute.needsUpdate = true;
    this.fillIntegers(geometry);
    this.fitGroups(geometry);
  }

  isReplaced(): boolean {
    return this.mesh.geometry !== this.geometry;
  }

  upload(withUvs: boolean): void {
    const { attributes } = this.geometry!;
    for (const name of MOVING) if (attributes[name]) attributes[name].needsUpdate = true;
    if (withUvs) attributes.uv.needsUpdate = true;
  }

  setBounds(box: number[]): void {
    const { boundingBox, boundingSphere } = this.bounds;
    boundingBox.min.fromArray(box);
    boundingBox.max.fromArray(box, 3);
    boundingBox.getBoundingSphere(boundingSphere);
  }

  createSkinning(_: unknown, jointCount: number, onRead: () => void): MeshSkinning {
    if (!this.resumeSkinning) cloneAs(this.mesh, { geometry: this.original });
    return createSkinning(this.mesh as SkinnedMesh, jointCount, onRead, () => this.refreshShaders());
  }

  release(): void {
    this.geometry?.dispose();
    if (this.mesh.geometry === this.geometry) this.mesh.geometry = this.original;
    this.resumeSkinning?.();
    Reflect.deleteProperty(this.mesh, 'clone');
    this.refreshShaders();
  }

  private replace(): void {
    const { name, userData } = this.original;
    const geometry = Object.assign(new BufferGeometry(), this.bounds, { name, userData });
    for (const [kind, { data, size }] of this.arrays.attributes) {
      const own = this.original.attributes[kind] as BufferAttribute | undefined;
      const List =
        isInteger(own) && !MOVING.includes(kind) && (own.array.constructor as Int32ArrayConstructor);
      const attribute = new BufferAttribute(List ? new List(data.length) : data, size);
      if (List) attribute.gpuType = own!.gpuType;
      geometry.setAttribute(kind, MOVING.includes(kind) ? attribute.setUsage(DynamicDrawUsage) : attribute);
    }
    originals.set(geometry, this.original);
    this.geometry?.dispose();
    this.mesh.geometry = this.geometry = geometry.setIndex(new BufferAttribute(this.arrays.indices, 1));
  }

  /** A float holds only 24 bits, so a vertex that copies one of the mesh's own takes its value from there. */
  private fillIntegers(geometry: BufferGeometry): void {
    for (const [kind, { data, size }] of this.arrays.attributes) {
      const { array } = geometry.attributes[kind];
      if (array === data) continue;
      const own = this.original.attributes[kind];
      data.forEach((value, at) => {
        const exact = own.getComponent(this.arrays.sources[Math.floor(at / size)], at % size);
        array[at] = Math.fround(exact) === value ? exact : Math.round(value);
      });
    }
  }

  /** Groups count from the start of the index, and the layout from the start of the draw range. */
  private fitGroups(geometry: BufferGeometry): void {
    const { groups, drawRange, index, attributes } = this.original;
    if (groups.length === 0) return;
    const drawn = Math.min(drawRange.count, (index ?? attributes.position).count - drawRange.start);
    const within = (at: number): number => Math.min(Math.max(0, at - drawRange.start), drawn - (drawn % 3));
    const kept = groups
      .map((group) => ({
        ...group,
        start: within(group.start),
        count: within(group.start + group.count) - within(group.start),
      }))
      .filter(({ count }) => count > 0);
    geometry.groups = this.arrays.moved(kept).map((range, i) => ({ ...kept[i], ...range }));
  }

  /** The WebGPU renderer keeps a mesh's shader, which may skin or morph it, until its material changes. */
  private refreshShaders(): void {
    for (const material of materialsOf(this.mesh)) material.needsUpdate = true;
  }
}
