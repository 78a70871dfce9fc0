/** Loads Bullet's WebAssembly build, a classic script that neither Node nor a page can simply import. */
import type Ammo from 'ammojs-typed';

export type Bullet = typeof Ammo;

const FOLDER = '../node_modules/ammojs-typed/ammo/';

async function loadInPage(folder: URL): Promise<Bullet> {
  const script = document.createElement('script');
  script.src = new URL('ammo.wasm.js', folder).href;
  await new Promise((resolve, reject) => {
    script.onload = resolve;
    script.onerror = () => reject(new Error(`${script.src} did not load`));
    document.head.append(script);
  });
  return (window as unknown as { Ammo: Bullet }).Ammo();
}

async function loadInNode(folder: URL): Promise<Bullet> {
  const { readFileSync } = process.getBuiltinModule('node:fs');
  const { createRequire } = process.getBuiltinModule('node:module');
  const load = createRequire(folder)('./ammo.wasm.js') as Bullet;
  // It writes to `this`, and left alone it would try to fetch() its own file.
  return load.call({}, { wasmBinary: readFileSync(new URL('ammo.wasm.wasm', folder)) }) as Promise<Bullet>;
}

export function loadBullet(): Promise<Bullet> {
  const folder = new URL(FOLDER, import.meta.url);
  return typeof document === 'undefined' ? loadInNode(folder) : loadInPage(folder);
}
