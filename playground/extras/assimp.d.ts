/** The part of assimpjs that the playground uses. It ships no types. */
declare module 'assimpjs' {
  interface FileList {
    AddFile(name: string, content: Uint8Array): void;
  }
  interface Assimp {
    FileList: new () => FileList;
    ConvertFileList(
      files: FileList,
      format: 'glb2',
    ): { IsSuccess(): boolean; GetFile(index: number): { GetContent(): Uint8Array } };
  }
  export default function loadAssimp(options: { locateFile(): string }): Promise<Assimp>;
}

declare module 'assimpjs/dist/assimpjs.wasm?url' {
  const url: string;
  export default url;
}
