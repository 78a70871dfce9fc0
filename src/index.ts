/**
 * The simulation, with no renderer and no DOM.
 * @module billow-physics
 */
export { BillowError } from './errors.js';
export type { BillowErrorCode } from './errors.js';
export { box } from './geometry/box.js';
export type { BoxDef } from './geometry/box.js';
export { grid } from './geometry/grid.js';
export type { GridDef } from './geometry/grid.js';
export { line } from './geometry/line.js';
export type { LineDef } from './geometry/line.js';
export { tetrahedralize } from './geometry/tetrahedralize.js';
export type { TetrahedralizeDef } from './geometry/tetrahedralize.js';
export { limits } from './limits.js';
export { cords, fabrics, solids } from './presets.js';
export { createSimulation } from './create-simulation.js';
export { connectRigidEngine } from './rigid/link.js';
export type {
  Attachment,
  AttachmentDef,
  AttachmentEnd,
  AttachmentOptions,
  BreakEvent,
} from './types/attachment.js';
export type {
  Body,
  BodyDef,
  BodyOptions,
  BodySettings,
  ClothDef,
  ClothOptions,
  Contact,
  Marker,
  Motion,
  PerVertex,
  RopeDef,
  RopeOptions,
  Selection,
  SkinDef,
  SoftBodyDef,
  SoftBodyOptions,
  SpringList,
} from './types/body.js';
export type {
  Anchor,
  AnchorDef,
  Collider,
  ColliderDef,
  ColliderOptions,
  ColliderShape,
} from './types/collider.js';
export type { Components } from './types/components.js';
export type { LineMesh, Point, Quat, Rotation, SurfaceMesh, TetMesh, Vec3 } from './types/geometry.js';
export type { Cord, Fabric, Solid, Surface } from './types/materials.js';
export type { RigidBodyDef, RigidEngine, RigidLink, RigidMotion, RigidShape } from './types/rigid.js';
export type {
  BodyEvent,
  CutFilter,
  Hit,
  RayFilter,
  SettleDef,
  Simulation,
  SimulationDef,
  SimulationOptions,
  Stats,
  System,
  Threading,
} from './types/simulation.js';
export type { BlastDef, GustDef, Wind, WindDef } from './types/wind.js';
export { alternatingWind, shiftingWind } from './wind-patterns.js';
export type { AlternatingWindDef, ShiftingWindDef } from './wind-patterns.js';
