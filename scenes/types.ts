/** What a demo scene is made of. It is all plain data, so a scene runs with no renderer. */
import type { Body, Collider, SimulationOptions } from '../src/index.js';

export type Triple = [number, number, number];

/** How to draw something: a pattern with its colours, or else one colour. */
export interface Appearance {
  pattern?: 'tartan' | 'gingham' | 'stripes' | 'argyle' | 'waves' | 'chevron' | 'banner' | 'net';
  /** '#rrggbb', the background first. */
  colors?: string[];
  /** Tiles of the pattern along u and v. */
  repeat?: [number, number];
  color?: string;
  glossy?: boolean;
  /** How much of a net is cord, in sixteenths of an opening's side. Default: 2. */
  cord?: number;
  /** How many threads of a raised weave cross one colour, each way. */
  threads?: number;
}

/** A body or a collider that is drawn. */
export interface Drawable<Handle extends Body | Collider = Body | Collider> {
  handle: Handle;
  appearance: Appearance;
  /** A body's name in the panel and in links: one word. */
  name?: string;
  /** Whether the pointer can move this collider. */
  draggable?: boolean;
}

/** A round bar that is drawn and touches nothing. With both ends at one point it is a ball. */
export interface Rod {
  from: Triple;
  to: Triple;
  /** In m. */
  radius: number;
  color: string;
}

export type Value = number | boolean | string;

interface Setting<Type extends string, Kept extends Value> {
  type: Type;
  /** Its name in links. */
  key: string;
  label: string;
  /** Whether it only restates another control, and so stays out of links. */
  derived?: boolean;
  /** The value that a link gives it by leaving it out, where other settings change that. Default: its first value. */
  implied?(): Kept;
  get(): Kept;
  /** It may throw, and then changes nothing. */
  set(value: Kept): void;
}

export interface Range {
  min: number;
  max: number;
  /** Whole numbers only. */
  integer?: boolean;
  /** Equal steps of the slider are equal ratios. With 'orZero', 0 is allowed too. */
  logarithmic?: true | 'orZero';
}

/** A setting that the panel shows and a link keeps. */
export type Control =
  | Setting<'flag', boolean>
  | (Setting<'number', number> & Range)
  | (Setting<'choice', string> & { options: readonly string[] })
  | Setting<'text', string>;

/** What the camera frames. */
export interface View {
  center: Triple;
  /** The width and height that must fit, in m. */
  size: [number, number];
  /** In degrees, round from the −z axis towards +x. */
  azimuth: number;
  /** In degrees above level. */
  elevation: number;
}

export type HeldShape = 'sphere' | 'tetrahedron';
export type Tool = HeldShape | 'grab' | 'cut' | 'pin';

/** The wind that every scene has, calm unless it says otherwise. */
export interface WeatherSettings {
  on: boolean;
  /** In m/s. */
  speed: number;
  /** Where it blows to, in degrees from +x towards +z. */
  heading: number;
  pattern: 'steady' | 'shifting' | 'alternating';
  turbulence: number;
}

/** A scene's description and settings. */
export interface SceneInfo {
  /** As in `?scene=NAME`. */
  name: string;
  title: string;
  /** One line that says what to do. */
  hint: string;
  view: View;
  /** Changes to the view on a screen that is taller than wide. */
  uprightView?: Partial<View>;
  /** The floor's colour. */
  ground?: string;
  settings?: SimulationOptions;
  weather?: Partial<WeatherSettings>;
  /** Whether the page opens with its timeline of gusts. */
  showsGusts?: boolean;
  /** Whether an added cloth hangs from two beads, because the wind would carry it off. */
  clipsAddedCloth?: boolean;
  /** Default: 'grab'. */
  tool?: Tool;
  /** Where the held object first appears, its radius in m, and its mass in kg. The defaults suit the view and the bodies. */
  held?: { position?: Triple; radius?: number; mass?: number };
  /** The keys of common controls to show with the scene's own, at the top of the panel. */
  featured?: string[];
}
