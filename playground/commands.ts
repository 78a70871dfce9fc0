/** Everything that a key does. Those with an icon are also on the toolbar. */
import type { Tool } from '../scenes/types.js';
import { element } from './page.js';
import type { Playground } from './playground.js';

export interface Command {
  /** As `KeyboardEvent.key` has it, in lower case. */
  key: string;
  description: string;
  /** A label, and an SVG path in a 24 × 24 view box. */
  button?: [label: string, icon: string];
  isOn?(playground: Playground): boolean;
  run(playground: Playground): void;
}

function tool(key: string, name: Tool, description: string, button: Command['button']): Command {
  return {
    key,
    description,
    button,
    isOn: ({ sceneView }) => sceneView.tool === name,
    run: (playground) => playground.change('tool', name),
  };
}

function after(options: readonly string[], now: string, steps: number = 1): string {
  return options.at((options.indexOf(now) + steps) % options.length)!;
}

/** Moves a choice on to its next option, and says which that is. */
function cycle(playground: Playground, key: string): void {
  const control = playground.settings.find(key);
  if (control?.type !== 'choice')
    return playground.messages.note('This body has no UVs to lay a texture on.');
  playground.change(key, after(control.options, control.get()));
  playground.messages.note(`${key.replace('.', ' ')}: ${control.get()}`);
}

function openNeighbour(playground: Playground, steps: number): void {
  playground.open(after(playground.sceneNames, playground.sceneView.stage.def.name, steps));
}

function addCloth(playground: Playground): void {
  const extra = playground.settings.find('extra');
  if (extra?.type !== 'number') return;
  if (extra.get() === extra.max) return playground.messages.note(`${extra.max} added cloths is the most.`);
  playground.change('extra', extra.get() + 1);
  playground.change('body', `extra${extra.get()}`);
}

function step(playground: Playground): void {
  playground.change('paused', true);
  playground.step();
}

export const COMMANDS: readonly Command[] = [
  tool('1', 'sphere', 'Hold a sphere', ['Sphere', 'M12 4a8 8 0 1 0 0 16a8 8 0 0 0 0-16M8 11a4 4 0 0 1 3-3']),
  tool('2', 'tetrahedron', 'Hold a tetrahedron', ['Tetra', 'M12 3L3 17l11 4l7-6zM12 3l2 18']),
  tool('3', 'grab', 'Grab', [
    'Grab',
    'M9 14V5a1.5 1.5 0 0 1 3 0v6l6 1.5c2 .5 1 6-1 8.5h-7l-5-6c-1-2 2-3 4-1',
  ]),
  tool('4', 'cut', 'Cut along a stroke', [
    'Cut',
    'M8 16L18 3M16 16L6 3M6 15a3 3 0 1 0 0 6a3 3 0 0 0 0-6M18 15a3 3 0 1 0 0 6a3 3 0 0 0 0-6',
  ]),
  tool('5', 'pin', 'Pin or unpin a point', ['Pin', 'M8 3h8M10 3v6l-4 5h12l-4-5V3M12 14v7']),
  {
    key: 'g',
    description: 'Script gusts',
    button: ['Gusts', 'M3 9h11a3 3 0 1 0-3-3M3 13h15a3 3 0 1 1-3 3M3 17h7'],
    isOn: ({ sceneView }) => sceneView.showsGusts,
    run(playground: Playground): void {
      const open = !playground.sceneView.showsGusts;
      playground.change('timeline', open);
      playground.change('arrows', open);
    },
  },
  {
    key: ' ',
    description: 'Pause or go on',
    button: ['Pause', 'M8 5v14M16 5v14'],
    isOn: ({ paused }) => paused,
    run: (playground) => playground.change('paused', !playground.paused),
  },
  { key: '.', description: 'Step one tick', button: ['Step', 'M6 5l9 7l-9 7zM19 5v14'], run: step },
  {
    key: 'r',
    description: 'Reset the scene',
    button: ['Reset', 'M4 4v5h5M4.5 9a8 8 0 1 1 0 6'],
    run: (playground) => playground.reset(),
  },
  { key: 'a', description: 'Add a cloth', button: ['Add', 'M12 5v14M5 12h14'], run: addCloth },
  { key: 'b', description: 'Next active body', run: (playground) => cycle(playground, 'body') },
  {
    key: 't',
    description: 'Its next texture',
    run: (playground) => cycle(playground, `${playground.sceneView.active?.name}.texture`),
  },
  {
    key: 'm',
    description: 'Its next material',
    run: (playground) => cycle(playground, `${playground.sceneView.active?.name}.material`),
  },
  {
    key: 'd',
    description: 'Debug view',
    run: (playground) => playground.change('debug', !playground.settings.find('debug')!.get()),
  },
  { key: '[', description: 'Previous scene', run: (playground) => openNeighbour(playground, -1) },
  { key: ']', description: 'Next scene', run: (playground) => openNeighbour(playground, 1) },
  {
    key: '?',
    description: 'List the keys',
    button: ['Keys', 'M3 6h18v12H3zM7 10h.1M12 10h.1M17 10h.1M8 14h8'],
    run: () => element<HTMLDialogElement>('#keys').showModal(),
  },
];
