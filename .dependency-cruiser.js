/** `npm run check:cycles` refuses import cycles, in type-only imports and in the AssemblyScript kernels too. */
export default {
  forbidden: [
    { name: 'no-circular', severity: 'error', from: {}, to: { circular: true } },
    // An import that is not resolved could hide a cycle.
    { name: 'no-unresolved', severity: 'error', from: {}, to: { couldNotResolve: true, path: '^\\.' } },
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
