/** Runs jobs in Node, each in a child process. */
import { fork } from 'node:child_process';
import type { Job } from './child.js';
import { nextMessage } from './messages.js';

export async function runInNode<Result>(job: Job): Promise<Result> {
  const execArgv = [...process.execArgv, '--expose-gc'];
  const child = fork(new URL('child.ts', import.meta.url), [JSON.stringify(job)], { execArgv });
  const reply = await nextMessage<{ result: Result } | { error: string }>(child);
  if ('error' in reply) throw new Error(reply.error);
  return reply.result;
}
