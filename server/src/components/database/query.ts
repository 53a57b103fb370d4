import { holdsData, render, type Hole, type Piece } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Gap } from '../../model/gap';
import type { KnownColumns } from '../../model/job-lineage';
import type { Place, PlacedText } from '../../model/place';
import type { Influence, Step, Use } from '../../model/step';
import type { Connection, Identifier } from '../../naming/connection';
import { folded, nameTable } from '../../naming/tables';
import { analyseSql } from '../../sql/analyse';
import { holeMarker, splitAtHoles } from '../../sql/holes';
import type {
  SqlAnalysis,
  SqlGap,
  SqlIdentifier,
  SqlOptions,
  SqlRows,
  SqlSource,
  SqlSpan,
  SqlTable,
  SqlValue,
} from '../../sql/model';
import { escapedOffset } from '../../talend/escapes';
import type { ComponentContext } from '../context/index';
import { connectionOwner } from '../context/session';
import { combineRows, use, type Rows } from '../flow';
import { fileNamed, recordUnload, recordWrite } from './sql-writes';

/** A query's Java as it is stored, or SQL that we put together from other settings. */
export type QueryCode = PlacedText | { pieces: Piece[]; place: Place };

/** A component's SQL. This evaluates its Java, has the SQL analysed, and turns the answer into steps and datasets. */
export class Query {
  readonly analysis: SqlAnalysis;
  readonly place: Place;
  /** Gaps that concern a whole statement. */
  readonly gaps: Gap[];
  private readonly pieces: Piece[];
  private readonly text: string;
  private readonly holes = new Map<Hole, number>();
  private holeList?: Hole[];
  private readonly datasets = new Map<string, Dataset>();
  private readonly sources = new Map<string, Step>();

  constructor(
    readonly context: ComponentContext,
    readonly connection: Connection,
    code: QueryCode | undefined,
  ) {
    this.place = code?.place ?? context.component.place;
    this.pieces = (code && 'pieces' in code ? code : context.java.evaluate(code)).pieces;
    this.text = this.pieces
      .map((piece) => (piece.kind === 'text' ? piece.text : holeMarker(this.indexOf(piece))))
      .join('');
    const options = { dialect: connection.family.dialect, holeOfVariable: (name: string) => this.holeOfVariable(name) };
    this.analysis = analyseWithLoadedTables(this.text, options, (table) => this.knownColumns(table));
    // An INSERT without a column list is a gap only for those of its items that read data.
    this.gaps = this.analysis.gaps
      .filter(({ reason }) => reason !== 'insert-without-columns')
      .map((gap) => this.gap(gap));
  }

  /** The rows that it returns. If it has no result that we understand, these rows have only its tables. */
  get result(): SqlRows {
    return this.analysis.result ?? { items: [], influences: [], reads: this.analysis.reads };
  }

  /** Records what the statements read and write. `rows` is the flow that makes them run, if one does. */
  record(rows: Partial<Rows> = {}): void {
    const { context, analysis } = this;
    context.datasets.showQuery(this.pieces, this.connection.family.dialect, this.place);
    for (const hole of this.holes.keys()) context.naming.dependOn(hole.uses);
    for (const table of analysis.reads) context.datasets.read(this.dataset(table));
    for (const write of analysis.writes) recordWrite(this, write, rows);
    for (const unload of analysis.unloads ?? []) recordUnload(this, unload, fileNamed(this, unload.toFile));
    const { owner } = this;
    if (!owner) return;
    if (analysis.current) this.makeCurrent(analysis.current, owner);
    for (const [name, value] of analysis.variables ?? []) {
      const uses = use({ step: this.step(name, value) });
      (owner.session.sqlVariables ??= new Map()).set(name, { kind: 'hole', reason: 'runtime', uses });
    }
  }

  dataset(table: SqlTable): Dataset {
    const key = JSON.stringify(table.parts);
    const identifiers = table.parts.map((each) => this.identifier(each));
    const part = { pieces: [], place: this.place, component: this.context.name };
    const dataset = this.datasets.get(key) ?? nameTable(this.context.naming, this.connection, { identifiers, part });
    this.datasets.set(key, dataset);
    const { temporaryTables } = this.context.walk;
    if (table.temporary && !temporaryTables.has(dataset.key)) temporaryTables.set(dataset.key, []);
    return dataset;
  }

  columnName(column: SqlIdentifier): string {
    return render(folded(this.connection.family, this.identifier(column)));
  }

  step(label: string, value: SqlValue, fallback: Place = this.place): Step {
    const details = {
      place: (value.span && this.placeOf(value.span)) ?? fallback,
      expression: value.span && render(this.piecesOf(this.text.slice(value.span.start, value.span.end))),
      gaps: value.gaps.length > 0 ? value.gaps.map((gap) => this.gap(gap, value.span)) : undefined,
    };
    const [only, another] = value.uses;
    if (only?.source.kind === 'column' && only.kind === 'identity' && !another) {
      const { table, column } = only.source;
      return this.context.datasets.readColumn(label, this.dataset(table), this.columnName(column), details);
    }
    // In `"select " + row1.column + " from t"`, the spliced column chooses the value and is not the value.
    const namesColumn = value.gaps.some(({ reason }) => reason === 'sql-hole');
    const uses = value.uses.flatMap(({ source, kind, masking }): Use[] =>
      this.stepsOf(source).map((step) => ({
        step,
        kind: namesColumn && source.kind === 'hole' ? 'conditional' : kind,
        masking,
      })),
    );
    return this.context.steps.make(label, uses, details);
  }

  readsData({ uses }: SqlValue): boolean {
    return uses.some(({ source }) => this.stepsOf(source).some(holdsData));
  }

  /** What decides the rows of a result or of a write, through temporary tables too. */
  rowsOf({ influences, reads }: SqlRows = this.result): Rows {
    const own = influences.map((influence): Influence => ({
      kind: influence.kind,
      manner: influence.manner,
      step: this.step(influence.kind, influence),
    }));
    const read = reads.map((table): Partial<Rows>[] => {
      const dataset = this.dataset(table);
      return this.context.walk.temporaryTables.get(dataset.key) ?? [{ sources: [dataset] }];
    });
    return combineRows([{ influences: own }, ...read.flat()]);
  }

  gap({ status, reason, message }: SqlGap, span?: SqlSpan): Gap {
    const place = (span && this.placeOf(span)) ?? this.place;
    return this.context.report.gap(status, reason, render(this.piecesOf(message)), place);
  }

  /** The connection component whose session the statements run in. */
  private get owner(): ComponentContext | undefined {
    const owner = this.context.session.usesConnection ? connectionOwner(this.context) : undefined;
    return owner === this.context ? undefined : owner;
  }

  private holeOfVariable(name: string): number | undefined {
    const hole = this.owner?.session.sqlVariables?.get(name);
    if (!hole) return undefined;
    this.holeList = undefined;
    return this.indexOf(hole);
  }

  private makeCurrent({ database, schema }: NonNullable<SqlAnalysis['current']>, owner: ComponentContext): void {
    owner.session.current = {
      database: database ? this.identifier(database) : this.connection.current?.database,
      schema: schema.map((each) => this.identifier(each)),
    };
    const { walk } = owner;
    const { sharedName, current } = owner.session;
    if (sharedName === undefined) return;
    const shared = walk.sharedConnections.get(sharedName);
    if (shared) walk.sharedConnections.set(sharedName, { ...shared, current });
  }

  private identifier({ text, quoted }: SqlIdentifier): Identifier {
    return { pieces: this.piecesOf(text), isQuoted: quoted };
  }

  /** A hole keeps its number, so that `context.table` is the same table wherever the statement names it. */
  private indexOf(hole: Hole): number {
    const index = this.holes.get(hole) ?? this.holes.size;
    this.holes.set(hole, index);
    return index;
  }

  private holeAt(index: number): Hole | undefined {
    return (this.holeList ??= [...this.holes.keys()])[index];
  }

  private stepsOf(source: SqlSource): Step[] {
    const key = JSON.stringify(source);
    const step = this.sources.get(key) ?? this.stepOf(source);
    if (step) this.sources.set(key, step);
    return step ? [step] : [];
  }

  private stepOf(source: SqlSource): Step | undefined {
    const { context, place } = this;
    if (source.kind === 'column') {
      const column = this.columnName(source.column);
      return context.datasets.readColumn(column, this.dataset(source.table), column, { place });
    }
    const uses = source.kind === 'hole' ? (this.holeAt(source.index)?.uses ?? []) : this.parameter(source.index);
    return uses.length > 0
      ? context.steps.make(source.kind === 'hole' ? 'value in the query' : `parameter ${source.index}`, uses, { place })
      : undefined;
  }

  private parameter(index: number): Use[] {
    const { settings } = this.context;
    const rows = [...settings.table('SET_PREPAREDSTATEMENT_PARAMETERS'), ...settings.table('preparedStatementTable')];
    const row = rows.find(
      (each) => Number((each.PARAMETER_INDEX ?? each.indexs ?? each.indexes)?.text.replaceAll('"', '')) === index,
    );
    return this.context.java.evaluate(row?.PARAMETER_VALUE ?? row?.values).uses;
  }

  knownColumns(table: SqlTable): KnownColumns | undefined {
    const { temporaryTables, findings, host } = this.context.walk;
    const dataset = this.dataset(table);
    const names = temporaryTables.get(dataset.key)?.flatMap(({ columns }) => columns.map(({ name }) => name));
    return findings.declaredColumns.get(dataset.key) ?? (names ? { names, complete: false } : host.columnsOf(dataset));
  }

  piecesOf(text: string): Piece[] {
    return splitAtHoles(text).map((part) =>
      typeof part === 'string' ? { kind: 'text', text: part } : (this.holeAt(part) ?? { kind: 'text', text: '' }),
    );
  }

  /** The place of a range of the SQL in the job's file, if it starts in a Java literal of this component. */
  private placeOf({ start, end }: SqlSpan): Place | undefined {
    let offset = 0;
    for (const piece of this.pieces) {
      const length = piece.kind === 'text' ? piece.text.length : holeMarker(this.indexOf(piece)).length;
      const [from, to] = [start - offset, Math.min(length, end - offset)];
      if (from < length) return piece.kind === 'text' ? placeInLiteral(piece, from, to) : undefined;
      offset += length;
    }
    return undefined;
  }
}

function placeInLiteral({ literal }: Piece & { kind: 'text' }, start: number, end: number): Place | undefined {
  if (!literal) return undefined;
  const { code } = literal;
  return code.placeOf(escapedOffset(code.text, literal.start, start), escapedOffset(code.text, literal.start, end));
}

/**
 * Analyses a query. In `select a from t, u` the column could be either table's. If another job loads `u` and writes no
 * `a` there, the column is taken from `t`, and marked as assumed.
 */
function analyseWithLoadedTables(
  text: string,
  options: Omit<SqlOptions, 'columnsOf'>,
  columnsOf: (table: SqlTable) => KnownColumns | undefined,
): SqlAnalysis {
  const strict = analyseSql(text, { ...options, columnsOf });
  const { result } = strict;
  if (!result?.items.some((item) => item.kind === 'column' && isAmbiguous(item))) return strict;
  const supposed = analyseSql(text, {
    ...options,
    columnsOf(table) {
      const known = columnsOf(table);
      return known?.isLoaded ? { ...known, complete: true } : known;
    },
  }).result;
  if (supposed?.items.length !== result.items.length) return strict;
  const items = result.items.map((item, index) => {
    const settled = supposed.items[index];
    const isSettled =
      item.kind === 'column' && isAmbiguous(item) && settled?.kind === 'column' && settled.gaps.length === 0;
    return isSettled ? { ...settled, gaps: [ASSUMPTION] } : item;
  });
  return { ...strict, result: { ...result, items } };
}

const ASSUMPTION: SqlGap = {
  status: 'assumed',
  reason: 'ambiguous-column',
  message:
    'A column is not qualified with its table. The jobs that load the other tables write no such column, so it is taken from the remaining one.',
};

function isAmbiguous({ gaps }: SqlValue): boolean {
  return gaps.some(({ reason }) => reason === 'ambiguous-column');
}
