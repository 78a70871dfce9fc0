/** Turns the kernels' source, which the TypeScript tools must also read, into plain AssemblyScript. */

/** An embedded part starts at a multiple of this many bytes, so that its SIMD values stay aligned. */
export const PART_ALIGNMENT = 16;

/** AssemblyScript holds an object by pointer. This turns each field into a getter of its fixed offset in the block. */
function embed(name: string, body: string): string {
  let offset = 'changetype<usize>(this)';
  const getters = body.replace(/^ {2}(\w+): (\w+);$/gm, (_, field: string, type: string) => {
    const getter = `  @inline get ${field}(): ${type} { return changetype<${type}>(${offset}); }`;
    offset += ` + ((offsetof<${type}>() + ${PART_ALIGNMENT - 1}) & ~${PART_ALIGNMENT - 1})`;
    return getter;
  });
  return `@unmanaged\nexport class ${name} {${getters}\n}`;
}

/**
 * Expands `// @inline` and `// @embedded`, which are comments because Prettier and ESLint reject such decorators. Drops
 * the tolerances' import of number types, which are built in here.
 */
export function preprocess(source: string): string {
  return source
    .replace(/^import type .* from '\.\/types\.js';$/m, '')
    .replaceAll('// @inline', '@inline')
    .replace(/\/\/ @embedded\nexport class (\w+) \{(.*?)\n\}/gs, (_, name: string, body: string) =>
      embed(name, body),
    );
}
