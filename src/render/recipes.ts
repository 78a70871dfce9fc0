/** Remembers the call that made each body, so that `describe` can write it out and a new geometry can repeat it. */
import type { BodyHandle } from '../handles/body.js';
import { inside } from '../handles/handle.js';
import type { Body, BodySettings } from '../types/body.js';
import { override } from './override.js';
import { ownRestScale } from './rescale.js';

export interface Recipe {
  type: 'cloth' | 'softBody' | 'boneChains';
  /** As the game gave them, with the limits that it has set since. */
  options: Record<string, unknown>;
  /** The particles that were pinned once it was made. */
  pinned: Uint32Array;
  /** What a function of a vertex sees: x, y, z of each. */
  vertices: ArrayLike<number>;
  /** The body that has taken its place, when its mesh got another geometry. */
  successor?: Body;
}

const recipes = new WeakMap<Body, Recipe>();

export const recipeOf = (body: Body): Recipe | undefined => recipes.get(body);

export function latestOf(body: Body): Body {
  const successor = body.alive ? undefined : recipeOf(body)?.successor;
  return successor ? latestOf(successor) : body;
}

export function keepRecipe(
  body: Body,
  type: Recipe['type'],
  options: object,
  vertices: ArrayLike<number>,
): void {
  const recipe: Recipe = { type, options: { ...options }, pinned: body.pinned(), vertices };
  recipes.set(body, recipe);
  const setSkin = body.setSkin.bind(body);
  override(body, 'setSkin', (def) => {
    setSkin(def);
    for (const field of ['maxDistance', 'backstop'] as const)
      recipe.options[field] = def === null ? undefined : (def[field] ?? recipe.options[field]);
  });
}

/** The settings that `set` takes, as they stand. A level of detail's fade and a character's scale are no part of them. */
export function currentSettings(body: Body): BodySettings {
  const { fade } = (body as BodyHandle)[inside]('settings')[1].topology;
  return { ...body.settings, ...ownRestScale(body), ...(fade && { blend: fade.full }) };
}
