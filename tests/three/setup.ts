/** React Three Fiber reports the errors that a boundary has caught, too. It looks for this function once, as it is imported. */
Object.assign(globalThis, { reportError() {} });
