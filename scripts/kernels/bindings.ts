/** Writes TypeScript for what the compiler knows: the layouts of the records, and the signatures of the kernels. */
import { Class, FunctionPrototype, PropertyPrototype } from 'assemblyscript';
import type { Program, Property } from 'assemblyscript';

/** The heap's view for each type, and the shift from an address to an index in it. A pointer is a u32. */
const VIEWS: Record<string, [string, number]> = {
  f32: ['f32', 2],
  f64: ['f64', 3],
  i32: ['i32', 2],
  u8: ['u8', 0],
};

function accessors({ name, type, memoryOffset }: Property): string {
  const index = (shift: number): string => `(this.address + ${memoryOffset}) >>> ${shift}`;
  const typeName = type.toString();
  if (typeName === 'v128') {
    const lanes = ['x', 'y', 'z', 'w'].map((lane, i) => `f32[at + ${i}] = ${lane};`).join(' ');
    return `  ${name}(lane: number): number { return this.heap.f32[(${index(2)}) + lane]; }
  set${name[0].toUpperCase()}${name.slice(1)}(x: number, y: number, z: number, w: number = 0): void {
    const { f32 } = this.heap; const at = ${index(2)}; ${lanes}
  }`;
  }
  if (typeName === 'bool') {
    return `  get ${name}(): boolean { return this.heap.u8[${index(0)}] !== 0; }
  set ${name}(value: boolean) { this.heap.u8[${index(0)}] = value ? 1 : 0; }`;
  }
  const [view, shift] = VIEWS[typeName] ?? ['u32', 2];
  return `  get ${name}(): number { return this.heap.${view}[${index(shift)}]; }
  set ${name}(value: number) { this.heap.${view}[${index(shift)}] = value; }`;
}

/** A class for each `…Record`: a field is a property, or for a vector `name(lane)` and `setName(x, y, z, w)`. */
export function recordsSource(program: Program): string {
  const records = [...program.instancesByName.values()]
    .filter((element) => element instanceof Class)
    .filter(({ name }) => name.endsWith('Record'));
  const classes = records.map((record) => {
    const fields = [...(record.members?.values() ?? [])]
      .filter((member) => member instanceof PropertyPrototype)
      .flatMap((member) => member.instance ?? [])
      .filter((property) => property.isField);
    return `export class ${record.name} {
  static readonly BYTES: number = ${record.nextMemoryOffset};
  readonly heap: Heap;
  address: number;
  constructor(heap: Heap, address: number) { this.heap = heap; this.address = address; }
${fields.map(accessors).join('\n')}
}`;
  });
  return `import type { Heap } from '../../components/heap.js';\n${classes.join('\n')}\n`;
}

/** Records and lists pass as their addresses, and booleans as 0 or 1. */
export function exportsSource(program: Program): string {
  const kernels = [...(program.filesByName.get('kernels/assembly/index')?.exports?.values() ?? [])]
    .filter((element) => element instanceof FunctionPrototype)
    .flatMap((prototype) => [...(prototype.instances?.values() ?? [])]);
  const lines = kernels.map((kernel) => {
    const parameters = kernel.signature.parameterTypes.map((_, i) => `${kernel.getParameterName(i)}: number`);
    const result = kernel.signature.returnType.toString() === 'void' ? 'void' : 'number';
    return `  ${kernel.name}(${parameters.join(', ')}): ${result};`;
  });
  return `export interface Kernels {\n${lines.join('\n')}\n}\n`;
}
