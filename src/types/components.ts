/**
 * A simulation's bitECS components, for `query()`. Only the fields listed here are public.
 * The arrays are replaced when memory grows, so read them from the component on each run.
 */
export interface Components {
  /** In `simulation.elements`. Vectors take four floats: entity `e` has x, y, z at `4 * e`. */
  readonly Particle: {
    /** The entity of the body it belongs to. */
    readonly body: Uint32Array;
    /** From its body's `Transform.position`, in m. Read only. */
    readonly position: Float32Array;
    /** In m/s. Read only. */
    readonly velocity: Float32Array;
    /** In N. Add to it; the next `integrate` applies and clears it. */
    readonly force: Float32Array;
    /** In kg, one float a particle. Read only. */
    readonly mass: Float32Array;
  };
  /** In `simulation.elements`. */
  readonly Spring: {
    /** The entity of the body it belongs to. */
    readonly body: Uint32Array;
  };
  /** In `simulation.elements`. */
  readonly Tetrahedron: {
    /** The entity of the body it belongs to. */
    readonly body: Uint32Array;
  };
  /** In `simulation.world`, on bodies, colliders and anchors. Index by the id without its version. */
  readonly Transform: {
    /** In world m: entity `e` has x, y, z at `3 * e`. For a body it is the origin that follows it. Read only. */
    readonly position: Float64Array;
  };
  /** In `simulation.world`, on cloths, soft bodies and ropes. */
  readonly Body: object;
  /** In `simulation.world`, on anchors and colliders. */
  readonly Anchor: object;
  /** In `simulation.world`. */
  readonly Collider: object;
  /** In `simulation.world`. */
  readonly WindZone: object;
  /** In `simulation.world`. */
  readonly Attachment: object;
}
