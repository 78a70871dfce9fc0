/** The one material plugin: it puts a Shader into Babylon's standard shader, and feeds it its few inputs. */
import { Matrix } from '@babylonjs/core/Maths/math.vector.js';
import type { MaterialDefines } from '@babylonjs/core/Materials/materialDefines.js';
import { MaterialPluginBase } from '@babylonjs/core/Materials/materialPluginBase.js';
import { ShaderLanguage } from '@babylonjs/core/Materials/shaderLanguage.js';
import type { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { BaseTexture } from '@babylonjs/core/Materials/Textures/baseTexture.js';
import type { UniformBuffer } from '@babylonjs/core/Materials/uniformBuffer.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { Scene } from '@babylonjs/core/scene.js';
import type { Hooks, Shader } from './shaders.js';
import { toWgsl } from './wgsl.js';

export const STRAIN_ATTRIBUTE = 'billowStrain';

const UNIFORMS = [
  { name: 'billowValues', size: 4, type: 'vec4' },
  { name: 'billowMatrix', size: 16, type: 'mat4' },
];

/** By the plugin's name, since Babylon's constructor reads the shader before a plugin has any other field. */
const SHADERS = new Map<string, Shader>();

export class ShaderPlugin extends MaterialPluginBase {
  /** Up to four numbers, read at each bind; each shader says what they mean. */
  values: () => readonly number[] = () => [];
  heightMap: BaseTexture | undefined;
  /** Whether the mesh is drawn with data from its body: the shaders' BILLOW_BODY. */
  showsBody: (mesh: AbstractMesh) => boolean = () => false;

  private readonly kind: string;

  constructor(material: StandardMaterial, kind: string, shader: Shader) {
    const name = `Billow ${kind}`;
    SHADERS.set(name, shader);
    super(material, name, 200, { BILLOW_BODY: false, BILLOW_KIND: kind }, true, true);
    this.kind = kind;
    this.doNotSerialize = true;
  }

  override getClassName(): string {
    return 'BillowShaderPlugin';
  }

  override isCompatible(): boolean {
    return true;
  }

  override isReadyForSubMesh(): boolean {
    return this.heightMap?.isReadyOrNotBlocking() ?? true;
  }

  override prepareDefines(defines: MaterialDefines, _scene: Scene, mesh: AbstractMesh): void {
    // Babylon leaves these out where it has no light or texture of its own that needs them.
    defines.NORMAL = mesh.isVerticesDataPresent('normal');
    if (this.heightMap) defines.UV1 = mesh.isVerticesDataPresent('uv');
    // Babylon caches compiled shaders by their defines, so each kind needs one of its own.
    defines.BILLOW_KIND = this.kind;
    defines.BILLOW_BODY = this.showsBody(mesh);
  }

  override getAttributes(attributes: string[], _scene: Scene, mesh: AbstractMesh): void {
    if (this.showsBody(mesh) && mesh.isVerticesDataPresent(STRAIN_ATTRIBUTE))
      attributes.push(STRAIN_ATTRIBUTE);
  }

  override getSamplers(samplers: string[]): void {
    samplers.push('billowHeight');
  }

  override getUniforms(): ReturnType<MaterialPluginBase['getUniforms']> {
    const loose = UNIFORMS.map(({ name, type }) => `uniform ${type} ${name};`).join('\n');
    return { ubo: UNIFORMS, vertex: loose, fragment: loose };
  }

  override bindForSubMesh(buffer: UniformBuffer): void {
    const [x = 0, y = 0, z = 0, w = 0] = this.values();
    buffer.updateFloat4('billowValues', x, y, z, w);
    buffer.updateMatrix('billowMatrix', this.heightMap?.getTextureMatrix() ?? Matrix.IdentityReadOnly);
    if (this.heightMap) buffer.setTexture('billowHeight', this.heightMap);
  }

  override hasTexture(texture: BaseTexture): boolean {
    return texture === this.heightMap;
  }

  override getActiveTextures(textures: BaseTexture[]): void {
    if (this.heightMap) textures.push(this.heightMap);
  }

  override dispose(disposeTextures?: boolean): void {
    if (disposeTextures) this.heightMap?.dispose();
  }

  override getCustomCode(stage: string, language?: ShaderLanguage): Hooks | null {
    if (stage !== 'vertex' && stage !== 'fragment') return null;
    const hooks = Object.entries(SHADERS.get(this.name)![stage] ?? {}).map(([hook, code]) => {
      // Babylon's preprocessor sees a directive only at the start of a line.
      const glsl = code.replace(/^ +/gm, '');
      return [hook, language === ShaderLanguage.WGSL ? toWgsl(glsl, stage) : glsl];
    });
    return Object.fromEntries(hooks);
  }
}
