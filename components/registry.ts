/** Lists the components of `simulation.world`, and which of them each kind of entity has. */
import { Anchor } from './anchor.js';
import { Attachment } from './attachment.js';
import { Body } from './body.js';
import { Collider } from './collider.js';
import { Filter } from './filter.js';
import { Material } from './material.js';
import type { Field } from './schema.js';
import { Transform } from './transform.js';
import { WindZone } from './wind-zone.js';

/** Snapshots store them in this order. */
export const COMPONENTS = { Transform, Filter, Body, Material, Anchor, Collider, WindZone, Attachment };
export type ComponentName = keyof typeof COMPONENTS;

/** The component that names the kind is added last, so that its observers find the others in place. */
export const KINDS = {
  body: ['Transform', 'Filter', 'Material', 'Body'],
  anchor: ['Transform', 'Anchor'],
  collider: ['Transform', 'Filter', 'Anchor', 'Collider'],
  wind: ['WindZone'],
  attachment: ['Attachment'],
} as const satisfies Record<string, readonly ComponentName[]>;
export type Kind = keyof typeof KINDS;
/** Snapshots store a kind as its index here, so a new one goes at the end. */
export const KIND_NAMES = Object.keys(KINDS) as readonly Kind[];

/** A field, with the names by which tables and snapshots know it. */
export interface NamedField extends Field {
  readonly component: ComponentName;
  readonly name: string;
}

export function fieldsOf(...components: ComponentName[]): NamedField[] {
  return components.flatMap((component) =>
    Object.entries<Field>(COMPONENTS[component]).map(([name, field]) => ({ ...field, component, name })),
  );
}
