/** Reads the TypeScript examples out of a Markdown page. */
import { readFileSync } from 'node:fs';

export interface Example {
  code: string;
  extension: 'ts' | 'tsx';
  /** The page's lines before the code. */
  linesBefore: number;
}

export function readExamples(page: string): Example[] {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(/^ *```(tsx?|typescript)\b.*\r?\n([^]*?)^ *```/gm)].map((match) => ({
    code: match[2],
    extension: match[1] === 'tsx' ? 'tsx' : 'ts',
    linesBefore: text.slice(0, match.index).split('\n').length,
  }));
}
