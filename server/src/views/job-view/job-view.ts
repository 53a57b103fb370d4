import { distinct } from '../../model/collections';
import type { ComponentSheet, Fault } from '../../model/component-sheet';
import type { ComponentLineage } from '../../model/job-lineage';
import type { Picture } from '../../model/picture';
import { contains, type Place } from '../../model/place';
import type { ReportedProblem } from '../../model/problem';
import { count, dotted } from '../../model/text';
import type { ViewParams } from '../../protocol/graph';
import type { ColumnParams, ComponentParams } from '../../protocol/job-view';
import type { Workspace } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import { quickFixes } from '../editor/quick-fixes';
import { columnHover } from '../hover/column';
import type { Cursor } from '../navigation/cursor';
import { canvasOf, type Canvas } from '../picture/canvas';
import { componentId } from '../picture/canvas-path';
import { gapEntries } from '../picture/details';
import { codeOf, factsOf } from './facts';
import { columnId, isMapper, tablesOf } from './tables';
import { treesOf } from './xml-trees';

export interface JobViewSources {
  canvas(params: ViewParams): Canvas | undefined;
  problems(): ReportedProblem[];
}

/** What the job view shows beyond the picture of a job's inside. */
export class JobView {
  constructor(
    private readonly workspace: Workspace,
    private readonly links: Links,
    private readonly sources: JobViewSources,
  ) {}

  /** Null if the component has gone with an edit. */
  sheet(params: ComponentParams): ComponentSheet | null {
    const canvas = this.sources.canvas(params);
    const component = canvas?.ownerOf(params.component);
    if (!canvas || !component) return null;
    return {
      faults: this.faultsOf(canvas, component),
      facts: distinct(factsOf(this.workspace, canvas, component), ({ name, value, note }) => dotted(name, value, note)),
      code: codeOf(component),
      tables: tablesOf(canvas, component, treesOf(this.workspace, component)),
      isMapper: isMapper(component),
    };
  }

  /** The Markdown of the column's hover in the text. A node of a tree has that of its document. */
  lineage(params: ColumnParams): string | null {
    const canvas = this.sources.canvas(params);
    const component = canvas?.ownerOf(params.component);
    if (!canvas || !component) return null;
    for (const flow of component.flows) {
      const column = flow.columns.find((each) => columnId(flow, each) === params.column.split(':/')[0]);
      if (column) return columnHover(this.workspace, canvas.lineage, { component, flow, column }, this.links);
    }
    return null;
  }

  /** The card of the component that a place of the text lies in. */
  cardAt({ file, offset }: Cursor): string | null {
    const view = this.workspace.view(file);
    const components = view?.kind === 'job' ? canvasOf(view.lineage, file).components : [];
    const component = components.find(({ extent }) => contains(extent, file, offset));
    return component ? componentId(component) : null;
  }

  /** Says on each component's card how many problems it has. The first picture does not wait for them. */
  withProblems(picture: Picture, params: ViewParams): Picture {
    const canvas = params.view.inside && this.workspace.isCurrent ? this.sources.canvas(params) : undefined;
    if (!canvas) return picture;
    const problems = this.problemsIn(canvas).filter(({ severity }) => severity !== 'information');
    const counts = new Map(
      canvas.components.map((each) => [componentId(each), problemsOf(canvas, each, problems).length]),
    );
    const cards = picture.cards.map((card) => {
      const amount = counts.get(card.id);
      return amount ? { ...card, subtitle: dotted(`⚠ ${count(amount, 'problem')}`, card.subtitle) } : card;
    });
    return { ...picture, cards };
  }

  private problemsIn({ lineage }: Canvas): ReportedProblem[] {
    const files = new Set(lineage.components.map(({ place }) => place.file));
    return this.sources.problems().filter((problem) => placesOf(problem).some(({ file }) => files.has(file)));
  }

  private faultsOf(canvas: Canvas, component: ComponentLineage): Fault[] {
    const problems = problemsOf(canvas, component, this.problemsIn(canvas));
    const gaps = canvas.membersOf(component).flatMap((member) => member.gaps);
    const unreported = gaps.filter((gap) => !problems.some(({ message }) => message.includes(gap.message)));
    return [
      ...problems.map((problem) => this.faultOf(problem)),
      ...gapEntries(unreported).map((entry) => ({ ...entry, fixes: [] })),
    ];
  }

  private faultOf(problem: ReportedProblem): Fault {
    const { code, severity, message, place } = problem;
    const { uri, range } = this.links.location(place);
    const asked = { textDocument: { uri }, range, context: { diagnostics: [] } };
    const fixes = quickFixes(this.workspace, this.links, [problem], asked).flatMap(({ command }) => command ?? []);
    return { title: code, note: message, doubt: severity === 'error' ? 'unknown' : 'assumed', place, fixes };
  }
}

/** A problem sits on its cause, such as a context value, and names the components that suffer from it. */
function problemsOf(canvas: Canvas, component: ComponentLineage, problems: ReportedProblem[]): ReportedProblem[] {
  const members = canvas.membersOf(component);
  const isInside = ({ file, start }: Place): boolean => members.some(({ extent }) => contains(extent, file, start));
  return problems.filter((problem) => placesOf(problem).some(isInside));
}

function placesOf({ place, related = [] }: ReportedProblem): Place[] {
  return [place, ...related.map((each) => each.place)];
}
