import { isSecretEntry } from '../../components/rows/mapper';
import type { SheetColumn } from '../../model/component-sheet';
import type { ComponentLineage, FlowLineage } from '../../model/job-lineage';
import { contains } from '../../model/place';
import { redact, redactLiterals } from '../../talend/secrets';
import { parseXml } from '../../talend/xml';
import type { XmlElement } from '../../talend/xml-element';
import type { Workspace } from '../../workspace/workspace';

/** An element, attribute or namespace below a Document column. */
export interface TreeNode extends Pick<SheetColumn, 'name' | 'type' | 'expression' | 'place' | 'depth' | 'marks'> {
  /** As expressions spell it: `/order/line/@sku`. */
  path: string;
}

/** The nodes below a column of a table, in the order of the document. */
export type Trees = (flow: FlowLineage, column: string) => TreeNode[];

const PREFIXES: Record<string, string | undefined> = { ATTRIBUT: '@', NAME_SPACE: 'xmlns:' };
const MARKS = ['loop', 'group', 'aggregate', 'optional'];

/** Lineage takes a document as one column, so a tXMLMap's trees are read from the job's text when they are shown. */
export function treesOf(workspace: Workspace, { type, extent: { file } }: ComponentLineage): Trees {
  const root = type === 'tXMLMap' ? parseXml(file, workspace.textOf(file) ?? '').root : undefined;
  return ({ place }, column) => {
    const table = root && place && elementAt(root, place.start);
    const entry = table?.all('nodes').find((each) => each.value('name') === column);
    return entry ? nodesBelow(entry, [], isSecretEntry(entry)) : [];
  };
}

function elementAt(element: XmlElement, offset: number): XmlElement {
  const inner = element.children.findLast(({ place }) => contains(place, place.file, offset));
  return inner ? elementAt(inner, offset) : element;
}

function nodesBelow(parent: XmlElement, names: string[], isInSecret: boolean): TreeNode[] {
  return parent.all('children').flatMap((node) => {
    const name = (PREFIXES[node.value('nodeType') ?? ''] ?? '') + (node.value('name') ?? '');
    const isSecret = isInSecret || isSecretEntry(node);
    const fixed = node.value('defaultValue');
    const code = node.value('expression')?.trim() || (fixed && JSON.stringify(fixed));
    const below = nodesBelow(node, [...names, name], isSecret);
    const own: TreeNode = {
      path: ['', ...names, name].join('/'),
      name,
      depth: names.length + 1,
      type: below.length > 0 && !code ? '' : (node.value('type') ?? '').replace(/^id_/, ''),
      expression: code ? (isSecret ? redactLiterals : redact)(code) : undefined,
      marks: MARKS.filter((mark) => node.value(mark) === 'true'),
      place: node.startTag,
    };
    return [own, ...below];
  });
}
