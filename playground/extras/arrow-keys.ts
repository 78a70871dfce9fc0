/** The arrow keys, for a scene that the visitor steers. */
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
      if ((event.target as Element).closest('input, select, dialog')) return;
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
