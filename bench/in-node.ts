/** Runs jobs in Node, each in a child process. */
import { type ChildProcess, fork } from 'node:child_process';
import type { Job } from './child.js';

/** The next message from a child. It is an error if the child ends first. */
export function nextMessage<Message>(child: ChildProcess): Promise<Message> {
  return new Promise((resolve, reject) => {
    const onClose = (code: number | null): void =>
      reject(new Error(`its process ended with ${code ?? child.signalCode}`));
    child.once('close', onClose).once('message', (message) => {
      child.off('close', onClose);
      resolve(message as Message);
    });
  });
}

export async function runInNode<Result>(job: Job): Promise<Result> {
  const execArgv = [...process.execArgv, '--expose-gc'];
  const child = fork(new URL('child.ts', import.meta.url), [JSON.stringify(job)], { execArgv });
  const reply = await nextMessage<{ result: Result } | { error: string }>(child);
  if ('error' in reply) throw new Error(reply.error);
  return reply.result;
}
