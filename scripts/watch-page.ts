/** Collects what no page of ours may do: log an error, throw, or ask for anything off this machine. */
import type { BrowserContext } from '@playwright/test';

const LOCAL_HOSTS = ['127.0.0.1', 'localhost', '[::1]'];

function isRemote(url: URL): boolean {
  return /^(https?|wss?):$/.test(url.protocol) && !LOCAL_HOSTS.includes(url.hostname);
}

/** Returns a list that grows with each problem in any page of the context. Remote requests are stopped. */
export async function watchPages(context: BrowserContext): Promise<string[]> {
  const problems: string[] = [];
  context.on('console', (message) => {
    const { url } = message.location();
    // Chromium asks for an icon of its own accord.
    if (message.type() !== 'error' || url.endsWith('/favicon.ico')) return;
    problems.push(`console error: ${message.text()} (${url})`);
  });
  context.on('weberror', (event) => problems.push(`uncaught: ${event.error().stack ?? event.error()}`));
  await context.route(isRemote, (route) => {
    problems.push(`request off the machine: ${route.request().url()}`);
    return route.abort();
  });
  return problems;
}
