/** Runs the commands from the keyboard, whichever control was used last. Only a text field keeps its keys. */
import { COMMANDS } from './commands.js';
import { FIELD, isTabbing, watchFocus } from './focus.js';
import type { Playground } from './playground.js';

export function connectKeyboard(playground: Playground): void {
  watchFocus();
  addEventListener('keydown', (event) => {
    const target = event.target as HTMLElement;
    const tabbing = isTabbing();
    if (target.matches(FIELD)) {
      if (event.key === 'Escape' || (event.key === 'Enter' && !tabbing)) target.blur();
      return;
    }
    const command = COMMANDS.find(({ key }) => key === event.key.toLowerCase());
    if (!command || event.metaKey || event.ctrlKey !== event.altKey || target.closest('dialog')) return;
    if (tabbing && event.key === ' ' && target.matches('input, select, button')) return;
    event.preventDefault();
    if (!tabbing) target.blur();
    command.run(playground);
  });
}
