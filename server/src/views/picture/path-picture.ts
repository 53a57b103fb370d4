import { distinct, groupBy } from '../../model/collections';
import type { GraphDataset, GraphJob, GraphNode } from '../../model/graph';
import type { Card, Details, Picture, Row } from '../../model/picture';
import { count, dotted } from '../../model/text';
import { originalOf, type View } from '../../model/view';
import { clauseName } from '../../model/wording';
import type { CardIndex } from './card-index';
import { datasetCard, jobCard, rowOf, withDistinctTitles, type RunOf } from './cards';
import { clausesRow, gapEntries } from './details';
import { withLookupsJoined } from './lookups';
import { edgeEntries, nodeName, PathWires, type LitPath } from './path';
import { PathCards } from './path-cards';

/** With more cards than this, the lines that unfold their other columns would make the type too small. */
const LONG_PATH = 12;

/** One column's path, and nothing beside it. */
export function pictureOfPath(cardIndex: CardIndex, view: View, path: LitPath, runOf?: RunOf): Picture {
  const placed = new PathCards(cardIndex, view, path);
  const lit = new PathWires(cardIndex, placed);
  const selected = { card: cardIndex.datasetCard(path.start.dataset), row: rowOf(cardIndex, path.start) };
  const ends = placed.hops.flatMap(({ edge, source, target }) => [
    { card: source, node: edge.source },
    { card: target, node: edge.target },
  ]);
  const nodesOn = groupBy([{ card: selected.card, node: path.start }, ...ends], ({ card }) => card);
  const values = placed.hops.filter(({ edge }) => edge.influences.length === 0);
  const onValuePath = new Set([path.start.id, ...values.flatMap(({ edge }) => [edge.source.id, edge.target.id])]);
  const [focus, hopsOf] = [view.focus && cardIndex.find(view.focus), groupBy(values, ({ job }) => job)];

  const setBy = (job: string): GraphNode[] =>
    placed.deadEnds.filter((end) => end.jobCard === job && end.direction === 'upstream').map(({ node }) => node);
  const cardOf = (id: string): Card => {
    const job = cardIndex.jobs.get(originalOf(id));
    if (job) {
      const clauses = view.influences
        ? []
        : clausesOf(job, [...(hopsOf.get(id) ?? []).map(({ edge }) => edge.target), ...setBy(id)]);
      return { ...jobCard(cardIndex, job, id === focus, [...(lit.rows.get(id) ?? []), ...clauses]), run: runOf?.(job) };
    }
    return datasetCard(cardIndex, cardIndex.datasets.get(originalOf(id)) as GraphDataset, {
      isFocus: id === focus,
      isUnfolded: view.unfolded.includes(originalOf(id)),
      room: 0,
      lit: nodesOn.get(id)?.map(({ node }): GraphNode => node) ?? [],
      onValuePath,
    });
  };
  const cards = [...placed.cards].map((id): Card => {
    const card = { ...cardOf(id), id, hidden: placed.hiddenAt(id) };
    return placed.cards.size > LONG_PATH && id !== selected.card ? { ...card, folded: 0 } : card;
  });
  const row = cards[0]?.rows.find(({ id }) => id === selected.row);
  return {
    title: nodeName(cardIndex, path.start),
    ...withLookupsJoined(withDistinctTitles(cardIndex, cards), lit.wires),
    subjobs: [],
    selected,
    details: { ...describePath(cardIndex, path), place: row?.place },
    notice: leftOut(path, placed, view),
  };
}

/** The joins and filters behind what a job writes on the path, in one line. */
function clausesOf(job: GraphJob, made: GraphNode[]): Row[] {
  const written = new Set(made.map(({ dataset }) => dataset));
  const clauses = job.writes.filter(({ dataset }) => written.has(dataset)).flatMap((write) => write.clauses);
  return clausesRow(
    job.name,
    clauses.map((clause) => ({
      kind: clause.kind,
      entry: { title: dotted(clauseName(clause), clause.component), code: clause.expression, place: clause.place },
    })),
  );
}

function describePath(cardIndex: CardIndex, { start, edges, influences, gaps }: LitPath): Details {
  const column = cardIndex.index.hasColumn(start.id) ? cardIndex.index.column(start.id).column : undefined;
  const constants = cardIndex.index
    .writersOfColumn(start.id)
    .filter(({ write }) => write.status === 'constant')
    .map(({ job, write }) => ({
      title: 'From no column',
      note: dotted('constant', job.name, write.component),
      code: write.expression,
      place: write.place,
    }));
  const sources = edges.upstream.filter((edge) => edge.target.id === start.id);
  const targets = distinct([...edges.downstream, ...influences], (edge) =>
    [edge.job, edge.source.id, edge.target.id].join(),
  );
  const deciding = edges.upstream.filter((edge) => edge.target.id === start.dataset);
  return {
    title: nodeName(cardIndex, start),
    subtitle: dotted(column?.type, column?.comment, gaps.length > 0 && 'The path may be incomplete.'),
    entries: [
      ...edgeEntries(cardIndex, sources, 'source'),
      ...constants,
      ...edgeEntries(
        cardIndex,
        targets.filter((edge) => edge.source.id === start.id),
        'target',
      ),
      ...edgeEntries(cardIndex, deciding, 'source', 'Rows decided by'),
      ...gapEntries(gaps),
    ],
  };
}

function leftOut({ influences }: LitPath, { folded }: PathCards, view: View): string | undefined {
  const jobs = view.influences ? 0 : new Set(influences.map(({ job }) => job)).size;
  const sentences = [
    folded > 0 && `The path has ${count(folded, 'more step')} behind the + marks.`,
    jobs > 0 && `The value also decides rows in ${count(jobs, 'job')}: see "Joins and filters".`,
  ];
  return sentences.filter(Boolean).join(' ') || undefined;
}
