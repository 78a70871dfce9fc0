/** The components that add things to the simulation. */
import { createElement, useCallback, useRef, useState, type ReactNode, type Ref } from 'react';
import type { Mesh, Object3D } from 'three';
import { proxies } from '../render/proxy/proxies.js';
import { ownGeometryOf } from '../three/mesh-buffers.js';
import { vertexCount } from '../three/read-mesh.js';
import type { BillowScene, MeshClothDef, MeshColliderDef, MeshSoftBodyDef } from '../three/types.js';
import type { Body, RopeDef } from '../types/body.js';
import type { Collider as ColliderHandle } from '../types/collider.js';
import type { Wind as WindHandle, WindDef } from '../types/wind.js';
import { useHandle, type Maker } from './use-handle.js';

/** What every component takes besides its call's options. */
export interface Wrapping<Handle> {
  /** Gets the handle, and each new one that a change of props or of geometry makes. */
  ref?: Ref<Handle>;
  children?: ReactNode;
}

/** What `<Cloth>` takes. */
export type ClothProps = MeshClothDef & Wrapping<Body>;
/** What `<SoftBody>` takes. */
export type SoftBodyProps = MeshSoftBodyDef & Wrapping<Body>;
/** What `<Collider>` takes. */
export type ColliderProps = MeshColliderDef & Wrapping<ColliderHandle>;
/** What `<Rope>` takes. A child is the material of its tube. */
export type RopeProps = RopeDef & Wrapping<Body>;
/** What `<Wind>` takes. */
export type WindProps = WindDef & Omit<Wrapping<WindHandle>, 'children'>;

/** A lone child stands for itself, so that pins see a mesh's own space, and a collider follows it. */
const objectIn = (group: Object3D): Object3D => (group.children.length === 1 ? group.children[0] : group);

/** The object, and its meshes with their geometries. What is under a mesh is no part of it. */
function sourcesIn(group: Object3D | null): unknown[] {
  const sources: unknown[] = [];
  function visit(node: Object3D): void {
    if (vertexCount(node as Mesh) === 0) node.children.forEach(visit);
    else if (!proxies.has(node)) sources.push(node, ownGeometryOf(node as Mesh));
  }
  if (group) visit(group);
  return sources.length > 0 ? [objectIn(group!), ...sources] : [];
}

function useWrapper<Made extends Body | ColliderHandle>(
  name: string,
  { children, ref, ...options }: Wrapping<Made>,
  add: (billow: BillowScene, object: Object3D, options: never) => Made,
): ReactNode {
  const group = useRef<Object3D>(null);
  // React clears a ref while Suspense hides its node, which is no reason to end the body.
  const keep = useCallback((node: Object3D | null) => void (group.current = node ?? group.current), []);
  const maker: Maker<Made> = {
    sources: () => sourcesIn(group.current),
    make: (billow, def) => add(billow, objectIn(group.current!), def),
  };
  useHandle(name, maker, options, ref);
  return createElement('group', { ref: keep }, children);
}

/** Makes the mesh or meshes inside it one cloth, as `billow.addCloth` does. */
export function Cloth(props: ClothProps): ReactNode {
  return useWrapper('<Cloth>', props, (billow, object, def) => billow.addCloth(object, def));
}

/** Makes the mesh or meshes inside it one soft body, as `billow.addSoftBody` does. */
export function SoftBody(props: SoftBodyProps): ReactNode {
  return useWrapper('<SoftBody>', props, (billow, object, def) => billow.addSoftBody(object, def));
}

/** Adds a collider that is fitted to the mesh or meshes inside it, as `billow.addCollider` does. */
export function Collider(props: ColliderProps): ReactNode {
  return useWrapper('<Collider>', props, (billow, object, def) => billow.addCollider(object, def));
}

/** Adds a rope, and draws it as a tube. Its points are in the world. */
export function Rope({ children, ref, ...options }: RopeProps): ReactNode {
  const [tube, setTube] = useState<Mesh>();
  function make(billow: BillowScene, def: RopeDef): Body {
    const rope = billow.addRope(def);
    setTube(billow.show(rope));
    return rope;
  }
  useHandle('<Rope>', { make }, options, ref);
  return tube && createElement('primitive', { object: tube, key: tube.id }, children);
}

/** Adds a wind zone. */
export function Wind({ ref, ...options }: WindProps): ReactNode {
  useHandle('<Wind>', { make: (billow, def) => billow.simulation.addWind(def) }, options, ref);
  return null;
}
