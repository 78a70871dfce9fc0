/** Writes TypeScript for what the compiler knows: the layouts of the records, and the signatures of the kernels. */
import { Class, FunctionPrototype, PropertyPrototype } from 'assemblyscript';
import type { Program, Property } from 'assemblyscript';
import { accessorsSource, type FieldType } from './accessors.js';
import { PART_ALIGNMENT } from './preprocess.js';

function typeOf({ name, type }: Property): FieldType {
  const known = (['i32', 'f32', 'f64', 'bool', 'v128'] as const).find((each) => each === type.toString());
  if (!known && type.byteSize !== 4) throw new Error(`${name}: a record cannot hold a ${type.toString()}`);
  return known ?? 'u32';
}

function propertiesOf(record: Class): Property[] {
  return [...(record.members?.values() ?? [])]
    .filter((member) => member instanceof PropertyPrototype)
    .flatMap((member) => member.instance ?? []);
}

/** `…Offsets` has the byte offset of each field, by type. It stands apart so that a bundler drops it where unused. */
function plainSource(record: Class, fields: Property[]): string {
  const layout: Partial<Record<FieldType, Record<string, number>>> = {};
  for (const field of fields) (layout[typeOf(field)] ??= {})[field.name] = field.memoryOffset;
  return `export const ${record.name}Offsets = ${JSON.stringify(layout)};
export class ${record.name} extends KernelRecord {
  static readonly BYTES: number = ${record.nextMemoryOffset};
${fields.map((field) => accessorsSource(field.name, typeOf(field), field.memoryOffset)).join('\n')}
}`;
}

/** A record of embedded parts. Those that are records themselves become properties, at the offsets of `preprocess`. */
function embeddingSource(record: Class): string {
  let bytes = 0;
  const parts = propertiesOf(record).flatMap(({ name, type }) => {
    const part = type.getClass() as Class;
    const line = `  readonly ${name}: ${part.name} = new ${part.name}(this.heap, this.address + ${bytes});`;
    bytes += Math.ceil(part.nextMemoryOffset / PART_ALIGNMENT) * PART_ALIGNMENT;
    return part.name.endsWith('Record') ? [line] : [];
  });
  return `export class ${record.name} extends KernelRecord {
  static readonly BYTES: number = ${bytes};
${parts.join('\n')}
}`;
}

/** A class for each `…Record`. */
export function recordsSource(program: Program): string {
  const classes = [...program.instancesByName.values()]
    .filter((element) => element instanceof Class)
    .filter(({ name }) => name.endsWith('Record'))
    .map((record) => {
      const fields = propertiesOf(record).filter((property) => property.isField);
      return fields.length > 0 ? plainSource(record, fields) : embeddingSource(record);
    });
  return `import { KernelRecord } from '../record.js';\n${classes.join('\n')}\n`;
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
