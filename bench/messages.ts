/** Waits for messages from a child process. */
import type { ChildProcess } from 'node:child_process';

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
