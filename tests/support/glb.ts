/** A .glb as Blender exports one: a banner of two materials, with a custom property and its top edge painted in `__PIN`. */
export function bannerGlb(extras: object) {
  const lists: number[][] = [];
  const primitives = [2, 1.5].map((top, material) => {
    const corners = [0, 2, 1, 1, 2, 3].map((k) => [k % 2, top - (k >> 1) / 2, 0]);
    const POSITION = lists.push(corners.flat()) - 1;
    return { attributes: { POSITION, __PIN: lists.push(corners.map(([, y]) => +(y === 2))) - 1 }, material };
  });
  const data = Buffer.from(Float32Array.from(lists.flat()).buffer);
  const json = JSON.stringify({
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ name: 'Banner.001', mesh: 0, extras }],
    meshes: [{ primitives }],
    materials: [{}, {}],
    accessors: lists.map((list, i) => ({
      bufferView: 0,
      byteOffset: 4 * lists.slice(0, i).flat().length,
      componentType: 5126,
      count: 6,
      ...(list.length === 6 ? { type: 'SCALAR' } : { type: 'VEC3', min: [0, 1, 0], max: [1, 2, 0] }),
    })),
    bufferViews: [{ buffer: 0, byteLength: data.length }],
    buffers: [{ byteLength: data.length }],
  });
  const text = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const words = (...values: number[]) => Buffer.from(Uint32Array.from(values).buffer);
  const chunks = [
    words(text.length),
    Buffer.from('JSON'),
    text,
    words(data.length),
    Buffer.from('BIN\0'),
    data,
  ];
  return Buffer.concat([Buffer.from('glTF'), words(2, 28 + text.length + data.length), ...chunks]);
}
