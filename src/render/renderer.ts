/**
 * All that `src/render` needs of a renderer. `src/babylon` and `src/three` each implement it, for one scene. Code in this
 * folder sees their objects only as `Named`, and hands them back.
 */
import type { Mat4 } from '../../components/math/matrix.js';
import type { Triple } from '../../components/math/vector.js';
import type { ColliderDef } from '../types/collider.js';
import type { NodeLifecycle } from './bindings.js';
import type { Named } from './checks.js';
import type { Frame } from './frame.js';
import type { Attribute, MeshData } from './layout/types.js';
import type { Pose } from './pose.js';
import type { SkeletonPose } from './skinning/skinner.js';
import type { Influences, SkinWeights } from './skinning/weights.js';
import type { VertexArrays } from './vertex-arrays.js';

/** A camera. */
export interface Viewpoint {
  position: Triple;
  /** From the world to clip space. */
  viewProjection: Mat4;
  /** How many times nearer it makes things look. */
  zoom: number;
}

/** A bone or a node that a bone chain turns. */
export interface Joint<Node = Named> {
  /** The bone or node itself. */
  target: Named;
  /** The node with which it is teleported and disposed: for a bone, the mesh that it skins. */
  node: Node;
  /** What it hangs from. */
  parent: object | null;
  /** Below a bone these are only bones, so that what it carries is no part of a chain. */
  children(): Joint<Node>[];
  /** The world matrix of its parent, brought up to date. */
  parentMatrix(frame?: Frame): Mat4;
  /** Writes ten numbers from `at` on: its position, rotation and scale, relative to its parent. */
  read(out: Float64Array, at: number): void;
  /** Sets its rotation to the quaternion at `at`, and leaves there what `read` will now give. */
  turn(rotation: Float64Array, at: number): void;
}

/** Segments that are drawn over the scene, unlit. */
export interface Lines {
  /** World x, y, z and r, g, b, a of both ends of each. */
  draw(positions: Float32Array, colors: Float32Array): void;
  dispose(): void;
}

export interface SceneGraph<Node, Bone> extends NodeLifecycle<Node> {
  /** Throws unless this is a live node of the scene. */
  checkNode(node: Node, call: string, field: string): void;
  parentOf(node: Node): Node | null;
  /** The highest node above it that is not the scene, or itself. */
  rootOf(node: Node): Node;
  /** The highest node or bone above this one, short of the scene: its character, or whatever else it is part of. */
  modelOf(node: Node | Bone): object;
  /** The nodes below a node, at any depth, parents first. */
  nodesUnder(node: Node): Node[];
  /** The custom properties that a file gave a node, if any. */
  extrasOf(node: Node): unknown;
  /** The meshes below a node, at any depth. */
  meshesUnder(node: Node): Node[];
  /** Of a node, or of a bone that moves it, brought up to date: with a frame, once in it. It may be an array that the next call reuses. */
  worldMatrix(node: Node, bone?: Bone, frame?: Frame): Mat4;
  /** Puts a node at a position in the world. */
  moveTo(node: Node, position: Triple): void;
  /** Sets a node's position and rotation, relative to its parent. */
  setPose(node: Node, pose: Pose): void;
  /** The cameras that draw the scene. With none, nothing is far or off screen. */
  viewpoints(): readonly Viewpoint[];
  /** Throws unless the root is a live bone or node of the scene. */
  readJoint(root: Node | Bone, call: string): Joint<Node>;
  createLines(): Lines;
}

/** The renderer's own skinning, of the geometry that stands in for a mesh's. */
export interface MeshSkinning {
  /** Whether the mesh has no skeleton, and so has its matrices from `pose`. */
  readonly isLent: boolean;
  /** The most joints that move a vertex. */
  readonly influences: number;
  /** Whether the mesh and its materials, as they now are, would be skinned. */
  isPossible(): boolean;
  /** With none, the vertices are drawn as they are. Call that in each such frame, and after each `load` of the buffers. */
  use(influences: Influences | undefined): void;
  /** 16 numbers a joint, in the mesh's own space. */
  pose(matrices: Float64Array): void;
  release(): void;
}

/** The geometry that stands in for a mesh's own while a body deforms it. */
export interface MeshBuffers {
  /** The triangles and every attribute have changed. With `replaced`, so have the arrays that hold them. */
  load(replaced: boolean): void;
  /** Positions, normals and tangents have changed, and perhaps UVs. */
  upload(withUvs: boolean): void;
  /** The least x, y, z of what is drawn, then the greatest, in the mesh's own space. */
  setBounds(box: number[]): void;
  /**
   * @param wearer The node whose skeleton the body follows, by `jointCount` joints.
   * @param onRead Called before the renderer reads the vertices on the processor.
   */
  createSkinning(wearer: Named, jointCount: number, onRead: () => void): MeshSkinning;
  /** Whether the game has given the mesh another geometry. */
  isReplaced(): boolean;
  /** Gives the mesh back its own geometry. */
  release(): void;
}

export interface Meshes<Mesh, Material> {
  /** Throws unless this is a live mesh of the scene, drawn once. */
  checkMesh(mesh: Mesh, call: string): void;
  /** Throws unless the mesh has vertices of its own. */
  checkDeformable(mesh: Mesh, call: string): void;
  /** 0 for a node that is no mesh. */
  vertexCount(mesh: Mesh): number;
  /** An object that is the same until the game gives the mesh another geometry. */
  geometryOf(mesh: Mesh): object | null;
  /** Of the triangles that it draws. */
  drawnIndices(mesh: Mesh): Uint32Array;
  readMesh(mesh: Mesh, call: string): MeshData;
  /** The vertices in the mesh's own space, as its skeleton and morph targets stand now. */
  posedPositions(mesh: Mesh): Float32Array;
  /** As `MeshData.front`. */
  frontOf(mesh: Mesh): number;
  /** Whether the game has hidden it, or a node above it. */
  isHidden(mesh: Mesh): boolean;
  /** Hides a proxy, and keeps it out of rays and of the bounds of the nodes above it. Returns the undo. */
  withdraw(proxy: Mesh, carried: Mesh): () => void;
  /** The meshes that are drawn in its place from afar, with its transform. */
  levelsOf(mesh: Mesh): Mesh[];
  /** Adds a hidden child of the mesh that has some of its vertices, with all their attributes and its skeleton. */
  extractMesh(mesh: Mesh, vertices: readonly number[], indices: Uint32Array): Mesh;
  /** Adds a hidden child of any node, with that node's skeleton if it has one, that faces as `like` does. */
  createChild(node: Mesh, attributes: Map<string, Attribute>, indices: Uint32Array, like: Mesh): Mesh;
  /** Adds an empty mesh with a plain material to the scene. */
  createMesh(name: string): Mesh;
  /** Gives a mesh from `createMesh` the shape of a collider. */
  setShape(mesh: Mesh, def: ColliderDef): void;
  createBuffers(mesh: Mesh, arrays: VertexArrays): MeshBuffers;
  materialsOf(mesh: Mesh): Material[];
  /** Makes a material draw and light both sides. Returns the undo. */
  makeTwoSided(material: Material): () => void;
}

export interface Skeletons<Node, Bone> {
  /** Whether this is a bone of the scene. */
  isBone(value: unknown): boolean;
  /** Those of the node's skeleton, if it has one. */
  bonesOf(node: Node): readonly Bone[];
  /** The same object for all the copies of a bone that a loader has made, and for the node that they follow. */
  identityOf(bone: Bone | Node): object;
  /**
   * The bone that a part of the node's character is, or that copies that part. Where a skeleton is in the space of each mesh that it
   * skins, and not in the world, `bearer` is that mesh.
   */
  boneAt(node: Node, part: Bone | Node): { bone: Bone; bearer?: Node } | undefined;
  /** This and `childBones` pass over such copies. */
  parentBone(bone: Bone): Bone | null;
  childBones(bone: Bone): readonly Bone[];
  /** The number by which the node's vertices name this bone, or -1. */
  jointOf(node: Node, bone: Bone): number;
  /** Whether the node is a mesh with a skeleton and weights. */
  isSkinned(node: Node): boolean;
  skinWeights(mesh: Node): SkinWeights;
  /** With `joints`, the others' matrices may be left out. */
  skeletonPose(node: Node, root: Bone | undefined, frame?: Frame, joints?: readonly number[]): SkeletonPose;
}

export interface Renderer<Node extends Named = Named, Bone extends Named = Named>
  extends SceneGraph<Node, Bone>, Meshes<Node, object>, Skeletons<Node, Bone> {}
