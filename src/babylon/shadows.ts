/** Soft, steady sunlight shadows that thin two-sided cloth can cast on itself without acne, in any material. */
import type { DirectionalLight } from '@babylonjs/core/Lights/directionalLight.js';
import { Light } from '@babylonjs/core/Lights/light.js';
import { ShadowGenerator } from '@babylonjs/core/Lights/Shadows/shadowGenerator.js';
import '@babylonjs/core/Lights/Shadows/shadowGeneratorSceneComponent.js';
import { Matrix, Vector3 } from '@babylonjs/core/Maths/math.vector.js';
import type { AbstractMesh } from '@babylonjs/core/Meshes/abstractMesh.js';
import type { InstancedMesh } from '@babylonjs/core/Meshes/instancedMesh.js';
import * as v from 'valibot';
import { hasMethod } from '../render/checks.js';
import { fields, integer, number, parse, refusal } from '../validate.js';

/** What `createShadows` takes. */
export interface ShadowsDef {
  /** The width of a shadow's edge, in m. It widens where the casters would not fit in the map. Default: 0.03. */
  softness?: number;
  /** Texels along each side of the shadow map, from 64 to 8192. Default: 2048. */
  mapSize?: number;
}

const schema = fields({
  softness: v.optional(number(1e-4, 1e3), 0.03),
  mapSize: v.optional(integer(64, 8192), 2048),
});

/** The texels over which Babylon's 5 × 5 filter spreads an edge. */
const FILTER_WIDTH = 4;
/**
 * Each caster is pushed back by its own slope over this many texels, which covers the filter. Babylon's normal
 * bias cannot serve: it pulls a sheet that is lit from behind towards the light, into its own shadow.
 */
const SLOPE_BIAS = 4;
/** Room round the casters' boxes for the filter and for displaced vertices, as a factor. */
const MARGIN = 1.2;
/** How far beyond the casters a shadow still lands, in widths of the map. */
const REACH = 20;

/** The box round the casters, as the light sees them. */
function boundCasters(casters: AbstractMesh[], view: Matrix): { min: Vector3; max: Vector3 } {
  const min = new Vector3().setAll(Infinity);
  const max = new Vector3().setAll(-Infinity);
  const seen = new Vector3();
  for (const caster of casters) {
    if (!caster.isEnabled() || !caster.isVisible || caster.getTotalVertices() === 0) continue;
    for (const corner of caster.getBoundingInfo().boundingBox.vectorsWorld) {
      Vector3.TransformCoordinatesToRef(corner, view, seen);
      min.minimizeInPlace(seen);
      max.maximizeInPlace(seen);
    }
  }
  return min.x <= max.x ? { min, max } : { min: min.setAll(0), max: max.setAll(0) };
}

class ClothShadows extends ShadowGenerator {
  readonly #light: DirectionalLight;
  readonly #finestTexel: number;
  /** In m. */
  #texel: number;

  constructor(light: DirectionalLight, { softness, mapSize }: Required<ShadowsDef>) {
    super(mapSize, light);
    this.#light = light;
    this.#texel = this.#finestTexel = softness / FILTER_WIDTH;
    this.usePercentageCloserFiltering = true;
    this.filteringQuality = ShadowGenerator.QUALITY_HIGH;
    const engine = light.getEngine();
    this.onBeforeShadowMapRenderObservable.add(() => engine.setZOffset(SLOPE_BIAS));
    this.onAfterShadowMapRenderObservable.add(() => engine.setZOffset(0));
    light.customProjectionMatrixBuilder = this.#fit;
  }

  /** Follows the casters in whole texels, and changes scale seldom, so that still shadows do not shimmer. */
  readonly #fit = (view: Matrix, casters: AbstractMesh[], projection: Matrix): void => {
    const { min, max } = boundCasters(casters, view);
    const needed = (MARGIN * Math.max(max.x - min.x, max.y - min.y)) / this.mapSize;
    if (needed > this.#texel || needed < this.#texel / 2) {
      this.#texel = needed > this.#finestTexel ? 1.25 * needed : this.#finestTexel;
    }
    const texel = this.#texel;
    const width = texel * this.mapSize;
    const left = texel * Math.round((min.x + max.x - width) / 2 / texel);
    const bottom = texel * Math.round((min.y + max.y - width) / 2 / texel);
    const near = min.z - width;
    const far = max.z + REACH * width;
    // One texel's width of depth, for faces that have no slope. Clip space is two units deep.
    this.bias = (2 * texel) / (far - near);
    const { useReverseDepthBuffer, isNDCHalfZRange } = this.#light.getEngine();
    const [front, back] = useReverseDepthBuffer ? [far, near] : [near, far];
    Matrix.OrthoOffCenterLHToRef(
      left,
      left + width,
      bottom,
      bottom + width,
      front,
      back,
      projection,
      isNDCHalfZRange,
    );
  };

  override addShadowCaster(mesh: AbstractMesh, includeDescendants: boolean = true): ShadowGenerator {
    for (const caster of [mesh, ...(includeDescendants ? mesh.getChildMeshes() : [])]) {
      (caster.isAnInstance ? (caster as InstancedMesh).sourceMesh : caster).receiveShadows = true;
    }
    return super.addShadowCaster(mesh, includeDescendants);
  }

  override dispose(clearObservables?: boolean): void {
    if (this.#light.customProjectionMatrixBuilder === this.#fit) {
      Object.assign(this.#light, { customProjectionMatrixBuilder: undefined });
    }
    super.dispose(clearObservables);
  }
}

/**
 * Gives the light a shadow generator whose map follows its casters. A mesh passed to `addShadowCaster` casts
 * and receives; a floor needs only `receiveShadows = true`.
 */
export function createShadows(light: DirectionalLight, def: ShadowsDef = {}): ShadowGenerator {
  if (
    !hasMethod(light, 'getTypeID') ||
    light.getTypeID() !== Light.LIGHTTYPEID_DIRECTIONALLIGHT ||
    light.isDisposed()
  ) {
    throw refusal('createShadows', 'light', 'a DirectionalLight that is not disposed', light);
  }
  const settings = parse(schema, def, 'createShadows');
  if (light.getShadowGenerator()) {
    throw refusal('createShadows', 'light', 'a light with no shadow generator yet', light.name);
  }
  return new ClothShadows(light, settings);
}
