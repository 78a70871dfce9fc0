/**
 * The components of bodies, colliders, anchors and wind zones. They live in a world that may be the game's, and
 * hold doubles, so that places stay exact far from the origin. A field has a fixed count of numbers an entity.
 */

/** Units are those of the public field of the same name. */
export const TABLES = {
  /** A body's position is the origin that its particles are measured from, and it has no rotation. */
  Transform: { position: 3, rotation: 4 },
  Filter: { layer: 1, mask: 1 },
  Body: {
    kind: 1,
    enabled: 1,
    forceSprings: 1,
    tethers: 1,
    pressure: 1,
    /** The stretch at which a spring breaks; 0 for never. */
    tearRatio: 1,
    selfCollision: 1,
    inertia: 1,
    /** The velocity and angular velocity that the anchor which carries it had in the last tick. */
    frameMotion: 6,
    /** For how long it has been still, in s. */
    stillTime: 1,
    asleep: 1,
    /** A hash of what was near it in the last tick. It wakes when that changes. */
    surroundings: 1,
    /** The six colliders that it pressed hardest when last awake: each one's serial, impulse and angular impulse. */
    supports: 42,
  },
  /** The fields of both Fabric and Solid. */
  Material: {
    damping: 1,
    thickness: 1,
    friction: 1,
    drag: 1,
    skinDrag: 1,
    density: 1,
    structural: 1,
    shear: 1,
    bending: 1,
    flexuralRigidity: 1,
    maxStretch: 1,
    stiffness: 1,
    volumeStiffness: 1,
    viscosity: 1,
  },
  /** On anchors and colliders. During a tick, Transform is the pose at its end and `previous…` at its start. */
  Anchor: {
    previousPosition: 3,
    previousRotation: 4,
    velocity: 3,
    angularVelocity: 3,
    /** Whether it has a target that it has yet to reach. */
    moving: 1,
    /** Whether that target is for the end of the frame, and not of the frame's last tick. */
    tracking: 1,
    targetPosition: 3,
    targetRotation: 4,
    /** Whether it has jumped and its pins have yet to follow, and from where. */
    teleported: 1,
    departurePosition: 3,
    departureRotation: 4,
  },
  Collider: {
    shape: 1,
    radius: 1,
    height: 1,
    size: 3,
    normal: 3,
    vertices: 12,
    /** The box round the shape, in its own frame. A plane has none. */
    lower: 3,
    upper: 3,
    friction: 1,
    mass: 1,
    gravityScale: 1,
    impulse: 3,
    angularImpulse: 3,
  },
  WindZone: {
    /** The steady part, or what its function last gave. */
    velocity: 3,
    /** The same with gusts, as of the last tick. */
    blowing: 3,
    /** How far the air has travelled, in m. The eddies ride on it. */
    drift: 3,
    turbulence: 1,
    seed: 1,
    region: 1,
    center: 3,
    /** Half a box's size, or a ball's radius three times. */
    reach: 3,
    falloff: 1,
  },
} as const;

export type TableName = keyof typeof TABLES;
export type Tables = { [Name in TableName]: Record<keyof (typeof TABLES)[Name], Float64Array> };

/** The tables that each kind of thing has. The one that names the kind is last, so that its observers find the rest. */
export const KINDS = {
  body: ['Transform', 'Filter', 'Material', 'Body'],
  anchor: ['Transform', 'Anchor'],
  collider: ['Transform', 'Filter', 'Anchor', 'Collider'],
  wind: ['WindZone'],
} as const satisfies Record<string, readonly TableName[]>;
export type Kind = keyof typeof KINDS;
/** Snapshots store a kind as its place here, so a new one goes at the end. */
export const KIND_NAMES = Object.keys(KINDS) as readonly Kind[];

export function createTables(): Tables {
  const empty = (widths: object): object =>
    Object.fromEntries(Object.keys(widths).map((field) => [field, new Float64Array(0)]));
  return Object.fromEntries(Object.entries(TABLES).map(([name, widths]) => [name, empty(widths)])) as Tables;
}

/** Zeroes an entity's row, growing the table to hold it. */
export function clearRow(tables: Tables, name: TableName, slot: number): void {
  const table: Record<string, Float64Array> = tables[name];
  for (const [field, width] of Object.entries<number>(TABLES[name])) {
    if (table[field].length <= slot * width) {
      const grown = new Float64Array(Math.ceil(1.5 * slot + 8) * width);
      grown.set(table[field]);
      table[field] = grown;
    }
    table[field].fill(0, slot * width, (slot + 1) * width);
  }
}
