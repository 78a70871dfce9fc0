/**
 * Writes the accessors of one field of a record. Every field gets functions of its own, because a JavaScript engine
 * keeps type feedback by function: one that many record classes share is megamorphic, and slow.
 */

/** A pointer is a u32. */
export type FieldType = 'u32' | 'i32' | 'f32' | 'f64' | 'bool' | 'v128';

/** `nameAt` is for what runs many times a tick: a float passed to a setter that the engine has not inlined is boxed. */
function vectorSource(name: string, index: string): string {
  return `  get ${name}At(): number { return ${index}; }
  ${name}(lane: number): number { return this.heap.f32[(${index}) + lane]; }
  set${name[0].toUpperCase()}${name.slice(1)}(x: number, y: number, z: number, w: number = 0): void {
    const { f32 } = this.heap;
    const at = ${index};
    f32[at] = x; f32[at + 1] = y; f32[at + 2] = z; f32[at + 3] = w;
  }`;
}

/** A scalar is a property. A vector is `name(lane)`, `setName(x, y, z, w)`, and `nameAt`, its index in `heap.f32`. */
export function accessorsSource(name: string, type: FieldType, offset: number): string {
  const address = `this.address + ${offset}`;
  if (type === 'bool') {
    return `  get ${name}(): boolean { return this.heap.u8[${address}] !== 0; }
  set ${name}(value: boolean) { this.heap.u8[${address}] = value ? 1 : 0; }`;
  }
  const index = `(${address}) >>> ${type === 'f64' ? 3 : 2}`;
  if (type === 'v128') return vectorSource(name, index);
  return `  get ${name}(): number { return this.heap.${type}[${index}]; }
  set ${name}(value: number) { this.heap.${type}[${index}] = value; }`;
}
