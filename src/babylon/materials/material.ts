/** `createMaterial`: Babylon's StandardMaterial, two-sided, with one of the ten kinds plugged into it. */
import { StandardMaterial } from '@babylonjs/core/Materials/standardMaterial.js';
import type { Scene } from '@babylonjs/core/scene.js';
import * as v from 'valibot';
import { BillowError } from '../../errors.js';
import { fields, merge, oneOf, parse } from '../../validate.js';
import { checkScene } from './babylon-inputs.js';
import { KINDS } from './kinds.js';
import { ShaderPlugin } from './plugin.js';
import type { BillowMaterial, MaterialDef, MaterialKind, MaterialOptions } from './types.js';

type Options = Record<string, unknown>;

/** Every kind that `createMaterial` makes. */
export const materialKinds: readonly MaterialKind[] = Object.freeze(Object.keys(KINDS) as MaterialKind[]);

const anyKind = v.looseObject({ kind: v.optional(v.unknown()) }, 'an object');

class KindMaterial<Kind extends MaterialKind> extends StandardMaterial implements BillowMaterial<Kind> {
  readonly kind: Kind;
  /** Checked, and with the defaults filled in. */
  #options: Options;
  #apply: ((options: Options) => void) | undefined;

  constructor(scene: Scene, kind: Kind, options: Options) {
    super(kind, scene);
    this.kind = kind;
    this.backFaceCulling = false;
    this.specularColor.set(0, 0, 0);
    this.#options = options;
    this.#apply = KINDS[kind].start(this, new ShaderPlugin(this, kind, KINDS[kind].shader));
    this.#apply(options);
    this.onDisposeObservable.add(() => (this.#apply = undefined));
  }

  set(changes: MaterialOptions[Kind]): void {
    if (!this.#apply) throw new BillowError('removed', 'material.set: the material was disposed');
    const schema = fields(KINDS[this.kind].options);
    parse(schema, changes, 'material.set');
    this.#options = parse(schema, merge(this.#options, changes as Options), 'material.set');
    this.#apply(this.#options);
    // Also makes a frozen material bind its values again.
    this.markDirty(true);
  }

  /** Babylon's own `clone` would make a plain StandardMaterial. */
  override clone(name: string): StandardMaterial {
    const copy = new KindMaterial(this.getScene(), this.kind, this.#options);
    copy.name = copy.id = name;
    copy.alpha = this.alpha;
    return copy;
  }
}

/** A two-sided material for any mesh, on WebGL2 or WebGPU. */
export function createMaterial<Kind extends MaterialKind>(
  scene: Scene,
  def: MaterialDef<Kind>,
): BillowMaterial<Kind> {
  checkScene(scene, 'createMaterial');
  const { kind, ...options } = parse(anyKind, def, 'createMaterial');
  const known = parse(oneOf(...materialKinds), kind, 'createMaterial', 'kind') as Kind;
  return new KindMaterial(scene, known, parse(fields(KINDS[known].options), options, 'createMaterial'));
}
