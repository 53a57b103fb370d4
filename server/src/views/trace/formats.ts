import { groupBy } from '../../model/collections';
import { datasetNamer, jobNamer } from '../../model/names';
import { asJson, asLines, oneLine } from '../../model/text';
import type { TraceAnswer, TraceFormat, TraceNode } from '../../model/trace';
import { edgeLabel, EXPOSURES } from './labels';
import { traceTree } from './tree';

export function formatTrace(answer: TraceAnswer, format: TraceFormat, { withLocations = false } = {}): string {
  if (format === 'json') return asJson(answer);
  return asLines(format === 'tree' ? traceTree(answer, { withLocations }) : traceMermaid(answer));
}

/** A flowchart. Solid arrows carry values; dotted ones stand for conditions, joins and filters. */
function traceMermaid({ nodes, edges, jobs, starts, gaps }: TraceAnswer): string[] {
  const [datasetName, jobName] = [datasetNamer(nodes), jobNamer(jobs)];
  const isOfColumns = nodes.some((node) => node.column !== undefined);
  const numbered = nodes.map((node, at) => ({ node, id: `n${at}` }));

  const boxes = [...groupBy(numbered, ({ node }) => datasetName(node))].flatMap(([name, members], at) =>
    isOfColumns
      ? [
          `  subgraph d${at}[${quoted(name)}]`,
          ...members.map(({ node, id }) => `    ${id}[${quoted(title(node, node.column ?? '(rows)'))}]`),
          '  end',
        ]
      : members.map(({ node, id }) => `  ${id}[${quoted(title(node, name))}]`),
  );
  const arrows = edges.map((edge) => {
    const label = [jobName(edge.job), edgeLabel(edge)].filter(Boolean).join(': ');
    return `  n${edge.source} ${edge.kind || !isOfColumns ? '-->' : '-.->'}|${quoted(label)}| n${edge.target}`;
  });
  const readers = numbered.flatMap(({ node, id }) =>
    (node.readBy ?? []).map((job, at) => `  ${id} -.-> ${id}r${at}([${quoted(`read by ${jobName(job)}`)}])`),
  );
  const warning = gaps.length > 0 ? [`  gaps>${quoted('This may be incomplete: ? marks where it meets a gap')}]`] : [];
  const marks = ['  classDef start stroke-width:3px', `  class ${starts.map((at) => `n${at}`).join(',')} start`];
  return ['flowchart LR', ...boxes, ...new Set(arrows), ...readers, ...warning, ...marks];
}

function title({ exposure, column, gaps }: TraceNode, name: string): string {
  const notes = [exposure && column !== undefined && `(${EXPOSURES[exposure]})`, gaps.length > 0 && '?'];
  return [name, ...notes].filter(Boolean).join(' ');
}

/** Mermaid reads HTML, Markdown, formulas and icons inside quotes, so all but plain characters become entities. */
function quoted(text: string): string {
  const special =
    /[^\p{L}\p{N} .,:/()?_-]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|^-|(?<=^\d+)[.)]|:(?=fa-|\/\/)|(?<=www)\./gu;
  return `"${oneLine(text).replace(special, (character) => `#${character.codePointAt(0)};`) || ' '}"`;
}
