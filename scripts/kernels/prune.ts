/** Most fields of a record are the kernels' own. A bundler cannot drop a class's members, so the package's build does. */
import ts from 'typescript';

const isRecords = (file: ts.SourceFile): boolean => file.fileName.endsWith('/generated/records.ts');

/** Every identifier and string in the package's other modules. */
function namesIn(program: ts.Program): Set<string> {
  const names = new Set<string>();
  const visit = (node: ts.Node): void => {
    if (ts.isIdentifier(node) || ts.isStringLiteralLike(node)) names.add(node.text);
    node.forEachChild(visit);
  };
  for (const file of program.getSourceFiles()) if (!file.isDeclarationFile && !isRecords(file)) visit(file);
  return names;
}

export function dropUnusedAccessors(program: ts.Program): ts.TransformerFactory<ts.SourceFile> {
  const names = namesIn(program);
  return (context) => {
    const visit = (node: ts.Node): ts.Node | undefined => {
      if (!ts.isClassElement(node)) return ts.visitEachChild(node, visit, context);
      return node.name && ts.isIdentifier(node.name) && !names.has(node.name.text) ? undefined : node;
    };
    return (file) => (isRecords(file) ? ts.visitEachChild(file, visit, context) : file);
  };
}
