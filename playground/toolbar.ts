/** Fills in the scene menu, the hint, the toolbar and the list of keys. */
import { catalog } from './catalog.js';
import { COMMANDS, type Command } from './commands.js';
import { create, element } from './page.js';
import type { Playground } from './playground.js';

const SVG = 'http://www.w3.org/2000/svg';

const keyName = ({ key }: Command): string => (key === ' ' ? 'Space' : key.toUpperCase());

function addButton(playground: Playground, command: Command, [label, path]: [string, string]): void {
  const button = element('#toolbar').appendChild(create('button', label));
  button.title = `${command.description} (${keyName(command)})`;
  const icon = document.createElementNS(SVG, 'svg');
  icon.setAttribute('viewBox', '0 0 24 24');
  icon.appendChild(document.createElementNS(SVG, 'path')).setAttribute('d', path);
  button.prepend(icon);
  button.addEventListener('click', () => command.run(playground));
  const { isOn } = command;
  if (isOn) playground.onChange.add(() => (button.ariaPressed = String(isOn(playground))));
}

export function connectToolbar(playground: Playground): void {
  const menu = element<HTMLSelectElement>('#scenes');
  menu.append(...catalog.map(({ name, title }) => new Option(title, name)));
  menu.addEventListener('change', () => playground.open(menu.value));
  playground.onChange.add(() => {
    const { name, title, hint } = playground.sceneView.stage.def;
    menu.value = name;
    document.title = `${title} · Billow`;
    element('#hint').textContent = hint;
  });
  for (const command of COMMANDS) {
    element('#keys dl').append(create('dt', keyName(command)), create('dd', command.description));
    if (command.button) addButton(playground, command, command.button);
  }
}
