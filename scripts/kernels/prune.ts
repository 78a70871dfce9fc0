/** Most fields of a record are the kernels' own. A bundler cannot drop a class's members, so the package's build does. */
import ts from 'typescript';

const isRecords = (file: ts.SourceFile): boolean => file.fileName.endsWith('/generated/records.ts');

/**
 * What the package's other modules may use. `record.name` uses that member of that class: its setter if it is assigned,
 * and otherwise its getter. A string, a key or a name that is destructured may stand for any member of that name.
 */
function usesIn(program: ts.Program): Set<string | ts.Node> {
  const checker = program.getTypeChecker();
  const uses = new Set<string | ts.Node>();
  const useMember = (access: ts.PropertyAccessExpression): void => {
    const { parent } = access;
    const isLeft = ts.isBinaryExpression(parent) && parent.left === access;
    const isAssigned = isLeft && parent.operatorToken.kind === ts.SyntaxKind.EqualsToken;
    const mayBeAssigned =
      isLeft ||
      ts.isPostfixUnaryExpression(parent) ||
      ts.isPrefixUnaryExpression(parent) ||
      ts.isArrayLiteralExpression(parent);
    const members = checker.getSymbolAtLocation(access.name)?.declarations ?? [];
    // A record may be behind a type that only describes it.
    if (!members.some(ts.isClassElement)) uses.add(access.name.text);
    for (const member of members)
      if (ts.isSetAccessor(member) ? mayBeAssigned : !isAssigned) uses.add(member);
  };
  const useKeys = (type: ts.Type): void => {
    if (type.isUnion()) type.types.forEach(useKeys);
    else if (type.isStringLiteral()) uses.add(type.value);
  };
  const visit = (node: ts.Node): void => {
    if (ts.isPropertyAccessExpression(node)) useMember(node);
    else if (ts.isElementAccessExpression(node)) useKeys(checker.getTypeAtLocation(node.argumentExpression));
    else if (ts.isStringLiteralLike(node)) uses.add(node.text);
    else if (ts.isObjectLiteralElementLike(node) && node.name) uses.add(node.name.getText());
    else if (ts.isBindingElement(node)) uses.add((node.propertyName ?? node.name).getText());
    node.forEachChild(visit);
  };
  for (const file of program.getSourceFiles()) if (!file.isDeclarationFile && !isRecords(file)) visit(file);
  return uses;
}

export function dropUnusedAccessors(program: ts.Program): ts.TransformerFactory<ts.SourceFile> {
  const uses = usesIn(program);
  return (context) => {
    const visit = (node: ts.Node): ts.Node | undefined => {
      if (!ts.isClassElement(node)) return ts.visitEachChild(node, visit, context);
      return node.name &&
        ts.isIdentifier(node.name) &&
        !uses.has(node.name.text) &&
        !uses.has(ts.getOriginalNode(node))
        ? undefined
        : node;
    };
    return (file) => (isRecords(file) ? ts.visitEachChild(file, visit, context) : file);
  };
}
