import { CompletionItemKind, type CompletionItem, type Position } from 'vscode-languageserver';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { isMap, isScalar, isSeq, parseDocument, stringify } from 'yaml';
import { helpOf } from '../../checks/problem-help';
import type { Dataset } from '../../model/dataset';
import { DEFAULT_SEVERITY, type ProblemCode } from '../../model/problem';
import { showName } from '../../naming/rules';
import { keysOf, schemasAt, type Path } from '../../workspace/settings/explain-issues';
import type { Workspace } from '../../workspace/workspace';

/** Stands where the cursor is while the text is parsed. */
const MARK = '\uE000';
const MAX_ITEMS = 2000;

/** Keys and values from the configuration's schema, and names from the workspace's jobs. */
export function completeConfiguration(
  workspace: Workspace,
  document: TextDocument,
  position: Position,
): CompletionItem[] {
  const [text, offset] = [document.getText(), document.offsetAt(position)];
  const lineStart = document.offsetAt({ line: position.line, character: 0 });
  const line = text.slice(lineStart, offset);
  if (/(?:^|\s)#/.test(line)) return [];
  const [, lead = '', typed = ''] = /^(.*(?::\s|[{[,])\s*|\s*(?:-\s+)*)(.*)$/.exec(line) ?? [];
  const isValue = /:\s+$/.test(lead);
  const rest = text.slice(offset).replace(/^[^\s,}\]:]*/, '');
  const colon = isValue || rest.startsWith(':') ? '' : ': ';
  const node = findMark(parseDocument(text.slice(0, lineStart) + lead + MARK + colon + rest).contents, []);
  if (!node) return [];

  const range = {
    start: document.positionAt(offset - typed.length),
    end: document.positionAt(text.length - rest.length),
  };
  const choices = isValue ? valuesAt(workspace, node.path) : keysAt(workspace, node.path);
  return [...new Set(choices)]
    .filter((choice) => !node.siblings.includes(choice))
    .slice(0, MAX_ITEMS)
    .map((label) => ({
      label,
      kind: isValue ? CompletionItemKind.Value : CompletionItemKind.Property,
      documentation: isValue ? undefined : documentationOf([...node.path, label]),
      textEdit: { range, newText: stringify(label, { lineWidth: 0, singleQuote: true }).trim() + colon },
    }));
}

/** The path of the value that is marked, or of the map in which a key is. */
function findMark(node: unknown, path: Path): { path: Path; siblings: string[] } | undefined {
  const isMarked = (each: unknown): boolean => isScalar(each) && String(each.value).includes(MARK);
  if (isMarked(node)) return { path, siblings: [] };
  if (isSeq(node)) return node.items.map((item, at) => findMark(item, [...path, at])).find(Boolean);
  if (!isMap(node)) return undefined;
  if (node.items.some(({ key }) => isMarked(key))) return { path, siblings: node.items.map(({ key }) => String(key)) };
  return node.items.map(({ key, value }) => findMark(value, [...path, String(key)])).find(Boolean);
}

function keysAt(workspace: Workspace, path: Path): string[] {
  const jobs = workspace.jobs();
  switch (path.length === 1 || path.at(-1) === 'values' ? path[0] : undefined) {
    case 'contextValues':
      return jobs.flatMap(({ variables }) => variables.filter(({ isSecret }) => !isSecret).map(({ name }) => name));
    case 'components':
      return jobs.flatMap(({ components }) =>
        components
          .filter(({ gaps }) => gaps.some(({ reason }) => reason.endsWith('-component')))
          .map(({ type }) => type),
      );
    case 'namespaceAliases':
    case 'defaultSchemas':
    case 'nameCase':
    case 'columnCase':
      return datasetsOf(workspace).map(({ namespace }) => namespace);
    case 'datasetAliases':
      return datasetsOf(workspace).map(showName);
    default:
      return keysOf(schemasAt(path));
  }
}

function valuesAt(workspace: Workspace, path: Path): string[] {
  const listed = schemasAt(path).flatMap((schema) => schema.enum ?? []);
  if (listed.length > 0) return listed.map(String);
  if (path.at(-2) === 'values' || path.at(-2) === 'contextValues') return [];
  if (path.at(-1) === 'context') return workspace.contextNames();
  if (path.at(-1) === 'job') return workspace.jobs().map(({ job }) => job.name);
  const isNamespace = path[0] === 'namespaceAliases' || path.at(-1) === 'namespace';
  return isNamespace ? datasetsOf(workspace).map(({ namespace }) => namespace) : [];
}

function datasetsOf(workspace: Workspace): Dataset[] {
  return workspace.jobs().flatMap(({ inputs, outputs }) => [...inputs, ...outputs].map(({ dataset }) => dataset));
}

function documentationOf(path: Path): CompletionItem['documentation'] {
  const key = String(path.at(-1));
  if (path[0] === 'rules' && key in DEFAULT_SEVERITY) {
    return { kind: 'markdown', value: helpOf(key as ProblemCode)?.markdown ?? '' };
  }
  const own = schemasAt(path.slice(0, -1)).map(({ properties }) => properties?.[key]);
  return own.map((schema) => (typeof schema === 'object' ? schema.description : undefined)).find(Boolean);
}
