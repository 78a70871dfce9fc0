/** The arrow keys, for a scene that the visitor steers. */
import { keepsKeys } from '../focus.js';
import type { SceneView } from '../scene-view.js';

/** Listens until the scene closes. What it returns gives 1, 0 or −1 for two opposite keys. `onKey` hears every other key. */
export function holdArrowKeys(
  sceneView: SceneView,
  onKey?: (key: string) => void,
): (plus: string, minus: string) => number {
  const held = new Set<string>();
  const listening = new AbortController();
  sceneView.onClose(() => listening.abort());
  addEventListener(
    'keydown',
    (event) => {
      if (event.metaKey || event.ctrlKey || event.altKey) return;
      const target = event.target as HTMLElement;
      if (keepsKeys(target)) return;
      // A menu that was opened and closed with no change still has the focus.
      if (target.matches('select')) {
        target.blur();
        event.preventDefault();
      }
      if (!event.key.startsWith('Arrow')) return onKey?.(event.key.toLowerCase());
      held.add(event.key);
      // The camera would turn by the same keys.
      event.stopPropagation();
      event.preventDefault();
    },
    { capture: true, signal: listening.signal },
  );
  addEventListener('keyup', ({ key }) => held.delete(key), { signal: listening.signal });
  addEventListener('blur', () => held.clear(), { signal: listening.signal });
  return (plus, minus) => Number(held.has(plus)) - Number(held.has(minus));
}
