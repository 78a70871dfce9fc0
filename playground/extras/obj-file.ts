/** Converts an .obj to a .glb with Assimp, which reads the forms that exporters write. It is loaded on first use. */
import loadAssimp from 'assimpjs';
import wasm from 'assimpjs/dist/assimpjs.wasm?url';

export async function objToGlb(file: File): Promise<Uint8Array> {
  const assimp = await loadAssimp({ locateFile: () => wasm });
  const files = new assimp.FileList();
  // Assimp drops the faces after a continued line unless that ends in a line feed.
  files.AddFile('model.obj', new TextEncoder().encode((await file.text()).replace(/\r\n?/g, '\n')));
  const result = assimp.ConvertFileList(files, 'glb2');
  if (!result.IsSuccess())
    throw new Error('it is not an .obj with faces, or a face names a vertex that the file does not have');
  return result.GetFile(0).GetContent().slice();
}
