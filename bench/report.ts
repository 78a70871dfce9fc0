/** Lays results out as tables, for a terminal or as Markdown. */
import type { RaceResult } from './against/race.js';
import type { Result } from './compare.js';
import { describeSetting } from './engines/engine.js';
import { type Figure, inMs, short } from './figure.js';
import type { GameResult } from './games/compare.js';
import type { Results } from './targets.js';
import { median } from './timing.js';

/** The first row is the heading. */
export function table(rows: string[][], markdown: boolean): string {
  const widths = rows[0].map((_, column) => Math.max(3, ...rows.map((row) => row[column].length)));
  const [heading, ...body] = rows.map((row) => row.map((cell, column) => cell.padEnd(widths[column])));
  const lines = [heading, widths.map((width) => '-'.repeat(width)), ...body];
  return lines
    .map((cells) => (markdown ? `| ${cells.join(' | ')} |` : cells.join('  ').trimEnd()))
    .join('\n');
}

function cellsOf({ engine, setting, time, quality }: Result, billow?: Result): string[] {
  const comparable = quality.met && billow?.quality.met;
  return [
    engine,
    inMs(time),
    comparable ? `${short(time / billow.time)}×` : '',
    quality.met ? quality.text : `misses the bar: ${quality.text}`,
    describeSetting(setting),
  ];
}

export function resultRows(results: Results): string[][] {
  const rows = [...results].flatMap(([workload, entries]) => {
    const billow = entries.find(({ engine }) => engine === 'Billow');
    return entries.map((entry, index) => [index === 0 ? workload : '', ...cellsOf(entry, billow)]);
  });
  return [['Workload', 'Engine', 'Tick', 'Over Billow', 'Quality', 'Setting'], ...rows];
}

export function gameRows(results: GameResult[]): string[][] {
  const rows = results.map(({ game, engine, setting, time, faults }, index) => {
    const billow = results.find((other) => other.game === game && other.engine === 'Billow');
    const first = results[index - 1]?.game !== game;
    return [
      first ? game : '',
      engine,
      inMs(time),
      billow ? `${short(time / billow.time)}×` : '',
      faults,
      setting,
    ];
  });
  return [['Game', 'Engine', 'Tick', 'Over Billow', 'Faults', 'Setting'], ...rows];
}

export function figureRows(figures: Figure[]): string[][] {
  const verdict = ({ target }: Figure): string => (!target ? '' : target.met ? 'met' : 'missed');
  const rows = figures.map((figure) => [
    figure.name,
    figure.value,
    figure.target?.text ?? '',
    verdict(figure),
  ]);
  return [['Figure', 'Measured', 'Target', 'Verdict'], ...rows];
}

export function raceRows(results: RaceResult[], commit: string): string[][] {
  const rows = results.map(({ scene, current, earlier, ratios, identical, setting }) => [
    scene,
    inMs(current),
    inMs(earlier),
    `${median(ratios).toFixed(2)}× (${Math.min(...ratios).toFixed(2)} to ${Math.max(...ratios).toFixed(2)})`,
    identical ? 'identical' : 'different',
    setting,
  ]);
  return [['Scene', 'This build', commit, `Over ${commit}`, 'Positions', 'Setting'], ...rows];
}
