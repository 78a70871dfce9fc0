/** Draws the workloads' results as an SVG bar chart, for the README. */
import type { WorkloadName } from '../scenes/workloads.js';
import type { Result } from './compare.js';
import { inMs, short } from './figure.js';
import type { Results } from './targets.js';

const WIDTH = 760;
const MARGIN = 24;
const ROW = 21;
const GAP = 16;
const BARS = { left: 250, length: 350 };
const COLOURS = { ink: '#1f2933', faint: '#66727f', billow: '#0b7bd4', peer: '#aab4bf', rule: '#e4e8ec' };

const CAPTIONS: Record<WorkloadName, string> = {
  hang: '64 × 64, by two corners',
  'hang-strict': 'The same, at 0.1% strain',
  drape: '64 × 64, over a sphere',
  jelly: '12 × 12 × 12, dropped',
  pile: '48 × 48, self-colliding',
  crowd: '100 sheets of 16 × 16',
  'hang-irregular': 'The hanging sheet, as irregular triangles',
  'drape-irregular': 'The draped sheet, as irregular triangles',
};

function text(x: number, y: number, content: string, style = ''): string {
  const escaped = content.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return `<text x="${x.toFixed(1)}" y="${y}" ${style}>${escaped}</text>`;
}

function bar({ engine, time, quality }: Result, entries: Result[], y: number): string[] {
  const passed = entries.filter((entry) => entry.quality.met);
  const billow = passed.find((entry) => entry.engine === 'Billow');
  const ours = engine === 'Billow';
  const weight = ours ? 'font-weight="700"' : '';
  const label = text(BARS.left - 10, y, engine, `text-anchor="end" ${weight}`);
  if (!quality.met) return [label, text(BARS.left, y, 'misses the quality bar', `fill="${COLOURS.faint}"`)];
  const length = Math.max(2, (BARS.length * time) / Math.max(...passed.map((entry) => entry.time)));
  const colour = ours ? COLOURS.billow : COLOURS.peer;
  return [
    label,
    `<rect x="${BARS.left}" y="${y - 12}" width="${length.toFixed(1)}" height="15" rx="2" fill="${colour}"/>`,
    text(
      BARS.left + length + 8,
      y,
      inMs(time) + (billow && !ours ? ` (${short(time / billow.time)}×)` : ''),
      weight,
    ),
  ];
}

/** Each workload has its own scale, which starts at zero. */
export function chart(results: Results, machine: string): string {
  const parts = [
    text(MARGIN, 36, 'Time a tick at equal quality: shorter is faster', 'font-size="18" font-weight="700"'),
    text(MARGIN, 56, machine, `fill="${COLOURS.faint}"`),
  ];
  let top = 72;
  for (const [workload, entries] of results) {
    const first = top + ROW + 2;
    parts.push(
      `<path d="M${MARGIN} ${top}H${WIDTH - MARGIN}" stroke="${COLOURS.rule}"/>`,
      text(MARGIN, first, workload, 'font-size="15" font-weight="700"'),
      text(MARGIN, first + ROW - 2, CAPTIONS[workload], `font-size="12" fill="${COLOURS.faint}"`),
      ...entries.flatMap((entry, index) => bar(entry, entries, first + index * ROW)),
    );
    top += Math.max(2, entries.length) * ROW + GAP;
  }
  const font = `font-family="system-ui, sans-serif" font-size="13" fill="${COLOURS.ink}"`;
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${top + 8}" viewBox="0 0 ${WIDTH} ${top + 8}" ${font}>`,
    `<rect width="100%" height="100%" rx="8" fill="#fff"/>`,
    ...parts,
    '</svg>\n',
  ].join('\n');
}
