import type { Named } from '../checks.js';

/** The meshes that `createProxy` has made. They are no part of the object that they lie under. */
export const proxies: WeakSet<Named> = /* @__PURE__ */ new WeakSet();
