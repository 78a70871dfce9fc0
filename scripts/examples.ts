/** Reads the TypeScript examples out of a Markdown page. */
import { readFileSync } from 'node:fs';

export interface Example {
  code: string;
  /** The page's lines before the code. */
  linesBefore: number;
}

export function readExamples(page: string): Example[] {
  const text = readFileSync(page, 'utf8');
  return [...text.matchAll(/^ *```(?:ts|typescript)\b.*\r?\n([^]*?)^ *```/gm)].map((match) => ({
    code: match[1],
    linesBefore: text.slice(0, match.index).split('\n').length,
  }));
}
