/** The cloth patterns and height maps, as functions over one tile. All but the banner join up at the edges. */
import { smoothstep } from '../../../components/math/smoothstep.js';
import type { Triple } from '../../../components/math/vector.js';
import { blend, shade } from './color.js';
import { fraction, hash, zigzag } from './pixels.js';

/** The name of a generated cloth pattern. */
export type ClothPattern = 'tartan' | 'gingham' | 'stripes' | 'argyle' | 'waves' | 'chevron' | 'banner';

/** The name of a generated relief. */
export type HeightPattern = 'quilt' | 'weave' | 'ripples';

interface Pattern {
  palette: [string, string, string, string];
  repeat: number;
  paint(u: number, v: number, palette: Triple[]): Triple;
}

/** Threads across one tile. */
const THREADS = 128;

/** A function from 0…1 to the palette index of the band there. Bands are [index, width], mirrored about the middle. */
function bands(...runs: [number, number][]): (at: number) => number {
  const palette = runs.flatMap(([tint, width]) => new Array<number>(width).fill(tint));
  return (at) => palette[Math.min(palette.length - 1, Math.floor(zigzag(at) * palette.length))];
}

/** 1 where `value` is under `limit`, with an edge a pixel or two wide. */
function under(value: number, limit: number, edge: number = 0.003): number {
  return smoothstep(value, limit + edge, limit - edge);
}

/** In a 2/2 twill the warp passes over two threads and under two, one step later on each row. */
function twill(u: number, v: number, warp: Triple, weft: Triple): Triple {
  const warpOnTop = (Math.floor(u * THREADS) + Math.floor(v * THREADS)) % 4 < 2;
  return blend(warp, weft, warpOnTop ? 0.25 : 0.75);
}

const sett = bands([3, 1], [1, 5], [0, 2], [1, 2], [0, 28], [2, 3], [0, 2], [2, 9], [1, 8], [2, 2], [3, 2]);
const awning = bands([1, 10], [0, 2], [1, 2], [0, 10], [2, 6], [3, 3], [0, 6], [1, 1]);

/** Rows of fans, each row laid over the one above it. */
function waves(u: number, v: number, [ground, pale, foam]: Triple[]): Triple {
  for (let row = Math.floor(v * 8) - 1; ; row++) {
    const across = fraction(u * 2 + row / 2) - 0.5;
    const radius = Math.hypot(across, v * 2 - row / 4) / 0.5;
    if (radius > 1) continue;
    const ring = under(zigzag(radius * 4 + 0.12), 0.24, 0.05);
    return blend(blend(pale, ground, radius), foam, ring);
  }
}

function argyle(u: number, v: number, [ground, first, second, capVertex]: Triple[]): Triple {
  const diamond = under(zigzag(u * 2) + zigzag(v), 1, 0.008);
  const filled = blend(ground, zigzag(u) < 0.5 ? first : second, diamond);
  const line = Math.abs(zigzag(u * 2 + 0.5) + zigzag(v) - 1);
  return blend(filled, capVertex, under(line, 0.025, 0.008) * under(zigzag(v * 24), 0.7, 0.1));
}

/** A sun over three rolling bands, inside a border. */
function banner(u: number, v: number, [field, band, sun, trim]: Triple[]): Triple {
  let painted = blend(field, sun, under(Math.hypot(u - 0.5, v - 0.56), 0.2));
  [trim, band, trim, shade(band, 0.7)].forEach((tint, index) => {
    const crest = [0.43, 0.405, 0.29, 0.265][index] + 0.035 * Math.sin(u * 4 * Math.PI + (index >> 1) * 1.2);
    painted = blend(painted, tint, under(v, crest));
  });
  const inset = Math.min(zigzag(u), zigzag(v)) / 2;
  return blend(blend(painted, trim, under(inset, 0.045)), field, under(inset, 0.03));
}

export const CLOTH_PATTERNS: Record<ClothPattern, Pattern> = {
  tartan: {
    palette: ['#e23d3d', '#1f7d58', '#27407f', '#fff0b8'],
    repeat: 2,
    paint: (u, v, palette) => twill(u, v, palette[sett(u)], palette[sett(v)]),
  },
  gingham: {
    palette: ['#fbf6ec', '#d63a3a', '#d63a3a', '#d63a3a'],
    repeat: 3,
    paint: (u, v, palette) => twill(u, v, palette[Math.floor(u * 8) % 2], palette[Math.floor(v * 8) % 2]),
  },
  stripes: {
    palette: ['#f8f0de', '#1d6f86', '#ec7a4c', '#f3c257'],
    repeat: 3,
    paint: (u, _v, palette) => palette[awning(u)],
  },
  argyle: { palette: ['#26335c', '#a8324a', '#d9a441', '#f4ecd8'], repeat: 3, paint: argyle },
  waves: { palette: ['#15336e', '#3f86c4', '#f3efe2', '#f3efe2'], repeat: 3, paint: waves },
  chevron: {
    palette: ['#f6ead2', '#e2674a', '#efb146', '#22606b'],
    repeat: 3,
    paint: (u, v, palette) => {
      const rise = v * 8 + zigzag(u * 2) * 1.5;
      const tint = (step: number): Triple => palette[[0, 1, 2, 0, 3, 0, 2, 1][(Math.floor(rise) + step) % 8]];
      return blend(tint(0), tint(1), smoothstep(fraction(rise), 0.96, 1));
    },
  },
  banner: { palette: ['#d9453a', '#1f5f9e', '#ffc94d', '#fbf3e0'], repeat: 1, paint: banner },
};

/** The brightness of woven yarn, near 1: each thread is dyed a little unevenly, and dips where it goes under. */
export function yarn(u: number, v: number): number {
  const column = Math.floor(u * THREADS);
  const row = Math.floor(v * THREADS);
  const warpOnTop = (column + row) % 2 === 0;
  const thread = warpOnTop ? hash(column, -1) : hash(-1, row);
  return 0.91 + 0.06 * thread + 0.06 * zigzag((warpOnTop ? u : v) * THREADS);
}

const arch = (at: number): number => Math.abs(Math.sin(Math.PI * at));

export const HEIGHT_PATTERNS: Record<HeightPattern, { repeat: number; at(u: number, v: number): number }> = {
  quilt: { repeat: 3, at: (u, v) => (arch(u + v) * arch(u - v)) ** 0.7 },
  weave: {
    repeat: 8,
    at: (u, v) => {
      // Two strands each way. Each rises and dips along its length, against its neighbour.
      const strand = (across: number, along: number, phase: number): number =>
        Math.sqrt(Math.max(0, 1.6 * arch(across * 2) - 0.6)) *
        (0.62 + 0.38 * Math.sin(Math.PI * (along * 2 + Math.floor(across * 2) + phase)));
      return Math.max(strand(u, v, 0), strand(v, u, 1));
    },
  },
  ripples: {
    repeat: 3,
    at: (u, v) => 0.5 + 0.5 * Math.sin(2 * Math.PI * (2 * v + 0.3 * Math.sin(2 * Math.PI * u))),
  },
};
