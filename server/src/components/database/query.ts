import { holdsData, render, type Hole, type Piece } from '../../java/value';
import { oncePerObject } from '../../model/collections';
import type { Dataset } from '../../model/dataset';
import type { Gap } from '../../model/gap';
import type { KnownColumns } from '../../model/job-lineage';
import { originsOf } from '../../model/origins';
import { detached, type Place, type PlacedText } from '../../model/place';
import type { Influence, Step, Use } from '../../model/step';
import type { Connection, Identifier } from '../../naming/connection';
import { folded, nameTable } from '../../naming/tables';
import { FIRST_OWN_HOLE, holeMarker, splitAtHoles } from '../../sql/holes';
import type {
  SqlAnalysis,
  SqlGap,
  SqlHome,
  SqlIdentifier,
  SqlRows,
  SqlSource,
  SqlSpan,
  SqlStop,
  SqlTable,
  SqlText,
  SqlUse,
  SqlValue,
} from '../../sql/model';
import { escapedOffset } from '../../talend/escapes';
import { redact } from '../../talend/secrets';
import type { ComponentContext } from '../context/index';
import { connectionOwner } from '../context/session';
import type { StepDetails } from '../context/steps';
import { combineRows, use, type Rows } from '../flow';
import { codeKey, columnsOf, ConnectionCatalog } from './catalog';
import { objectsOf } from './objects';
import { fileNamed, recordUnload, recordWrite } from './sql-writes';
import { analyseWithSuppositions } from './suppositions';

/** A query's Java as it is stored, SQL that we put together from other settings, or a view's definition. */
export type QueryCode = PlacedText | { pieces: Piece[]; place: Place } | { definition: SqlText; place: Place };

export interface QueryOptions {
  /** What fills each `?`, where the component's table of parameters does not say. */
  parameters?: Use[][];
  /** It stands for what an output component sends, and is not shown as that component's SQL. */
  isImplied?: boolean;
  /** For a view's definition: the dataset that it makes, and what is doubtful about that. */
  view?: { dataset: Dataset; home: SqlHome; doubt?: SqlGap };
}

/** The last part of a name after `INSERT INTO` and the like, whatever signs stand between. */
const WRITTEN_TABLE = /\b(?:insert|update|merge)(?:\W+into)?\W+(?:\w+["`\]]?\.["`[]?)*(\w+)/gi;
const RUNTIME_HOLE: Hole = { kind: 'hole', reason: 'runtime', uses: [] };

/** It is asked for with every column. */
const keyOfTable = oncePerObject(({ parts }: SqlTable) => JSON.stringify(parts));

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
  private readonly stops = new Map<SqlStop, Step[]>();
  private readonly catalog: ConnectionCatalog;
  /** The temporary tables that earlier components have made, by dataset key. */
  private readonly earlierTables: string[];

  constructor(
    readonly context: ComponentContext,
    readonly connection: Connection,
    code: QueryCode | undefined,
    readonly options: QueryOptions = {},
  ) {
    this.place = code?.place ?? context.component.place;
    this.earlierTables = [...context.walk.temporaryTables.keys()];
    this.catalog = new ConnectionCatalog(context, connection, (name) => this.identifier(name));
    const definition = code && 'definition' in code ? code.definition : undefined;
    if (code && 'definition' in code) this.pieces = [{ kind: 'text', text: code.definition.text }];
    else this.pieces = (code && 'pieces' in code ? code : context.java.evaluate(code)).pieces;
    this.text = this.pieces
      .map((piece) => (piece.kind === 'text' ? piece.text : holeMarker(this.indexOf(piece))))
      .join('');
    const { dialect } = connection.family;
    const holeOfVariable = (name: string): number | undefined => this.holeOfVariable(name);
    this.analysis = analyseWithSuppositions(
      definition ?? this.text,
      { dialect, holeOfVariable, catalog: this.catalog, home: options.view?.home },
      (table) => this.knownColumns(table),
    );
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
    if (!this.options.isImplied) context.datasets.showQuery(this.pieces, this.connection.family.dialect, this.place);
    for (const hole of this.holes.keys()) context.naming.dependOn(hole.uses);
    for (const table of analysis.reads) context.datasets.read(this.dataset(table));
    this.recordBlindSpots();
    const { writes } = context.walk.findings;
    const count = writes.length;
    for (const write of analysis.writes) recordWrite(this, write, rows);
    for (const write of writes.slice(count)) objectsOf(context.walk).statementWrites.add(write);
    this.recordRoutines();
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
    const key = keyOfTable(table);
    let dataset = this.datasets.get(key);
    if (!dataset) {
      const identifiers = table.parts.map((each) => this.identifier(each));
      const part = { pieces: [], place: this.place, component: this.context.name };
      this.datasets.set(key, (dataset = nameTable(this.context.naming, this.connection, { identifiers, part })));
    }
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
      expression: value.span && this.textOf(value.span),
      gaps: value.gaps.length > 0 ? value.gaps.map((gap) => this.gap(gap, value.span)) : undefined,
    };
    const [only, another] = value.uses;
    if (only?.source.kind === 'column' && only.kind === 'identity' && !only.via && !another) {
      const { table, column } = only.source;
      return this.readColumn(label, table, this.columnName(column), details);
    }
    // In `"select " + row1.column + " from t"`, the spliced column chooses the value and is not the value.
    const namesColumn = value.gaps.some(({ reason }) => reason === 'sql-hole');
    const uses = value.uses.flatMap(({ source, kind, masking, via }): Use[] =>
      this.stepsAlong(source, via, value.span).map((step) => ({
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

  gap({ status, reason, message, span: own }: SqlGap, given?: SqlSpan): Gap {
    const span = own ?? given;
    const place = (span && this.placeOf(span)) ?? this.place;
    return this.context.report.gap(status, reason, render(this.piecesOf(message)), place);
  }

  /** A statement that we cannot see into may have filled any temporary table, and any table that it seems to write. */
  private recordBlindSpots(): void {
    const { walk, steps, name: component } = this.context;
    const unread = this.analysis.blindSpots?.find(({ reason }) => reason === 'unparsed-sql');
    for (const [, table = ''] of unread ? this.text.matchAll(WRITTEN_TABLE) : [])
      walk.findings.unreadWrites.set(
        table.toLowerCase(),
        steps.make('*', [], { place: this.place, gaps: unread && [this.gap(unread)] }),
      );
    for (const key of this.analysis.blindSpots ? this.earlierTables : []) {
      const [writes = [], gaps] = [
        walk.temporaryTables.get(key),
        this.analysis.blindSpots?.map((gap) => this.gap(gap)),
      ];
      const columns = [{ name: '*', step: steps.make('*', [], { place: this.place, gaps }) }];
      if (writes[0]) writes.push({ dataset: writes[0].dataset, component, columns, influences: [], sources: [] });
    }
  }

  private recordRoutines(): void {
    const { walk, name: component } = this.context;
    const { calls, createdCode } = objectsOf(walk);
    for (const { name, isFollowed = false, mayBeBuiltIn = false } of this.analysis.calls ?? []) {
      const object = this.catalog.objectNamed(name);
      if (object) calls.push({ object, component, isFollowed, mayBeBuiltIn });
    }
    for (const { name, span } of this.analysis.created ?? []) {
      const { dataset } = this.catalog.objectNamed(name) ?? {};
      if (!dataset) continue;
      // The numbers of this text's holes mean nothing in another.
      const text = (span.within?.text ?? this.text)
        .slice(span.start, span.end)
        .replace(/\uE000\d+\uE001/g, holeMarker(2 * FIRST_OWN_HOLE));
      const statement = { text: detached(redact(text)), place: this.place };
      createdCode.set(dataset.key, statement);
      walk.findings.declaredColumns.set(codeKey(dataset), { names: [], complete: true, statement });
    }
  }

  /** What was written to a temporary table under no column's name may be in any column. */
  private readColumn(label: string, table: SqlTable, column: string, details: StepDetails): Step {
    const dataset = this.dataset(table);
    const written = this.context.walk.temporaryTables.get(dataset.key)?.flatMap(({ columns }) => columns) ?? [];
    const unnamed = written.flatMap(({ name, step }) => (name === '*' ? originsOf(step).gaps : []));
    const gaps = unnamed.length > 0 ? [...(details.gaps ?? []), ...unnamed] : details.gaps;
    return this.context.datasets.readColumn(label, dataset, column, { ...details, gaps });
  }

  /** A source, and after it a step for each place in a definition that it passes. */
  private stepsAlong(source: SqlSource, stop: SqlUse['via'], next?: SqlSpan): Step[] {
    if (!stop) return this.stepsOf(source, next?.within && this.placeOf(next));
    const details = { place: this.placeOf(stop.span) ?? this.place, expression: this.textOf(stop.span) };
    const label = render(this.piecesOf(stop.label));
    const steps =
      this.stops.get(stop) ??
      this.stepsAlong(source, stop.before, stop.span).map((step) =>
        this.context.steps.make(label, [{ step, kind: stop.kind, masking: stop.masking }], details),
      );
    this.stops.set(stop, steps);
    return steps;
  }

  private textOf({ start, end, within }: SqlSpan): string {
    return render(this.piecesOf((within?.text ?? this.text).slice(start, end)));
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
    return index >= FIRST_OWN_HOLE ? RUNTIME_HOLE : (this.holeList ??= [...this.holes.keys()])[index];
  }

  /** `place` is where a definition reads it. */
  private stepsOf(source: SqlSource, place?: Place): Step[] {
    const key = JSON.stringify([source, place]);
    const step = this.sources.get(key) ?? this.stepOf(source, place);
    if (step) this.sources.set(key, step);
    return step ? [step] : [];
  }

  private stepOf(source: SqlSource, place = this.place): Step | undefined {
    const { context } = this;
    if (source.kind === 'column') {
      const column = this.columnName(source.column);
      return this.readColumn(column, source.table, column, { place });
    }
    const uses = source.kind === 'hole' ? (this.holeAt(source.index)?.uses ?? []) : this.parameter(source.index);
    return uses.length > 0
      ? context.steps.make(source.kind === 'hole' ? 'value in the query' : `parameter ${source.index}`, uses, { place })
      : undefined;
  }

  private parameter(index: number): Use[] {
    if (this.options.parameters) return this.options.parameters[index - 1] ?? [];
    const { settings } = this.context;
    const rows = [...settings.table('SET_PREPAREDSTATEMENT_PARAMETERS'), ...settings.table('preparedStatementTable')];
    const row = rows.find(
      (each) => Number((each.PARAMETER_INDEX ?? each.indexs ?? each.indexes)?.text.replaceAll('"', '')) === index,
    );
    return this.context.java.evaluate(row?.PARAMETER_VALUE ?? row?.values).uses;
  }

  knownColumns(table: SqlTable): KnownColumns | undefined {
    const { walk } = this.context;
    const dataset = this.dataset(table);
    const names = walk.temporaryTables.get(dataset.key)?.flatMap(({ columns }) => columns.map(({ name }) => name));
    if (!names) return columnsOf(this.context, dataset);
    return (
      objectsOf(walk).derivedColumns.get(dataset.key) ?? {
        names: names.filter((name) => name !== '*'),
        complete: false,
      }
    );
  }

  piecesOf(text: string): Piece[] {
    return splitAtHoles(text).map((part) =>
      typeof part === 'string' ? { kind: 'text', text: part } : (this.holeAt(part) ?? { kind: 'text', text: '' }),
    );
  }

  /** The place of a range of the SQL in a definition, or in the job's file if it starts in a Java literal there. */
  private placeOf({ start, end, within }: SqlSpan): Place | undefined {
    if (within) {
      const { place, text, builtAt } = within;
      if (!place) return builtAt && this.placeOf(builtAt);
      return place.end - place.start === text.length
        ? { file: place.file, start: place.start + start, end: place.start + end }
        : place;
    }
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
