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
    /** Entity `e` has its two particles at `2 * e`, counted from `Body.firstParticle`. Read only. */
    readonly ends: Uint32Array;
    /** In m. Read only. */
    readonly restLength: Float32Array;
    /** In N, in the last substep. It is worked out when this field is read, so read the field on each run. */
    readonly tension: Float32Array;
  };
  /** In `simulation.elements`. */
  readonly Tetrahedron: {
    /** The entity of the body it belongs to. */
    readonly body: Uint32Array;
    /** Entity `e` has its four particles at `4 * e`, counted from `Body.firstParticle`. Read only. */
    readonly corners: Uint32Array;
  };
  /** In `simulation.world`, on bodies, colliders and anchors. Index by the id without its version. */
  readonly Transform: {
    /** In world m: entity `e` has x, y, z at `3 * e`. For a body it is the origin that follows it. Read only. */
    readonly position: Float64Array;
  };
  /** In `simulation.world`, on cloths, soft bodies and ropes. Index by the id without its version. */
  readonly Body: {
    /** The entity of its particle 0. The others follow, in the order of `body.positions()`. Read only. */
    readonly firstParticle: Uint32Array;
    /** Read only. */
    readonly particleCount: Uint32Array;
  };
  /** In `simulation.world`, on anchors and colliders. */
  readonly Anchor: object;
  /** In `simulation.world`. */
  readonly Collider: object;
  /** In `simulation.world`. */
  readonly WindZone: object;
  /** In `simulation.world`. */
  readonly Attachment: object;
}
