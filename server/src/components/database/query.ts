import { holdsData, render, type Hole, type Piece, type Value } from '../../java/value';
import type { Dataset } from '../../model/dataset';
import type { Gap } from '../../model/gap';
import type { KnownColumns } from '../../model/job-lineage';
import type { Place, PlacedText } from '../../model/place';
import type { Influence, Step, Use } from '../../model/step';
import type { Connection, Identifier } from '../../naming/connection';
import { folded, nameTable } from '../../naming/tables';
import { holeMarker, splitAtHoles } from '../../sql/holes';
import type {
  SqlAnalysis,
  SqlGap,
  SqlIdentifier,
  SqlRows,
  SqlSource,
  SqlSpan,
  SqlTable,
  SqlValue,
} from '../../sql/model';
import { escapedOffset } from '../../talend/escapes';
import { connectionSite } from '../existing-connection';
import { combineRows, use, type Rows } from '../flow';
import type { Site } from '../site';
import { sourceStep } from '../source-step';
import { analyseWithLoadedTables } from './loaded-tables';
import { fileNamed, recordUnload, recordWrite } from './sql-writes';

/** Java as it is stored, or SQL that was put together from other settings. */
export type QueryCode = PlacedText | { value: Value; place: Place };

/** A component's SQL: its Java evaluated, the result analysed, and the answer put in terms of steps and datasets. */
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
    readonly site: Site,
    readonly connection: Connection,
    code: QueryCode | undefined,
  ) {
    this.place = code?.place ?? site.component.place;
    this.pieces = (code && 'value' in code ? code.value : site.evaluate(code)).pieces;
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

  /** The rows that it returns. Without any, its tables are all that is known of them. */
  get result(): SqlRows {
    return this.analysis.result ?? { items: [], influences: [], reads: this.analysis.reads };
  }

  /** Records what the statements read and write. `rows` is the flow that makes them run, if one does. */
  record(rows: Partial<Rows> = {}): void {
    const { site, analysis } = this;
    site.showQuery(this.pieces, this.connection.family.dialect, this.place);
    for (const hole of this.holes.keys()) site.dependOn(hole.uses);
    for (const table of analysis.reads) site.read(this.dataset(table));
    for (const write of analysis.writes) recordWrite(this, write, rows);
    for (const unload of analysis.unloads ?? []) recordUnload(this, unload, fileNamed(this, unload.toFile));
    const { owner } = this;
    if (!owner) return;
    if (analysis.current) this.makeCurrent(analysis.current, owner);
    for (const [name, value] of analysis.variables ?? [])
      (owner.sqlVariables ??= new Map()).set(name, {
        kind: 'hole',
        reason: 'runtime',
        uses: use({ step: this.step(name, value) }),
      });
  }

  dataset(table: SqlTable): Dataset {
    const key = JSON.stringify(table.parts);
    const identifiers = table.parts.map((each) => this.identifier(each));
    const part = { pieces: [], place: this.place, component: this.site.name };
    const dataset = this.datasets.get(key) ?? nameTable(this.site, this.connection, { identifiers, part });
    this.datasets.set(key, dataset);
    const { temporaryTables } = this.site.run;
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
      return sourceStep(
        this.site,
        label,
        this.dataset(only.source.table),
        this.columnName(only.source.column),
        details,
      );
    }
    // A hole that names a column chooses the value, and is not the value.
    const namesColumn = value.gaps.some(({ reason }) => reason === 'sql-hole');
    const uses = value.uses.flatMap(({ source, kind, masking }): Use[] =>
      this.stepsOf(source).map((step) => ({
        step,
        kind: namesColumn && source.kind === 'hole' ? 'conditional' : kind,
        masking,
      })),
    );
    return this.site.step(label, uses, details);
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
      return this.site.run.temporaryTables.get(dataset.key) ?? [{ sources: [dataset] }];
    });
    return combineRows([{ influences: own }, ...read.flat()]);
  }

  gap({ status, reason, message }: SqlGap, span?: SqlSpan): Gap {
    return this.site.gap(status, reason, render(this.piecesOf(message)), (span && this.placeOf(span)) ?? this.place);
  }

  /** The connection component whose session the statements run in. */
  private get owner(): Site | undefined {
    const owner = this.site.usesConnection ? connectionSite(this.site) : undefined;
    return owner === this.site ? undefined : owner;
  }

  private holeOfVariable(name: string): number | undefined {
    const hole = this.owner?.sqlVariables?.get(name);
    if (!hole) return undefined;
    this.holeList = undefined;
    return this.indexOf(hole);
  }

  private makeCurrent({ database, schema }: NonNullable<SqlAnalysis['current']>, owner: Site): void {
    owner.current = {
      database: database ? this.identifier(database) : this.connection.current?.database,
      schema: schema.map((each) => this.identifier(each)),
    };
    const { sharedName, current, run } = owner;
    if (sharedName === undefined) return;
    const shared = run.sharedConnections.get(sharedName);
    if (shared) run.sharedConnections.set(sharedName, { ...shared, current });
  }

  private identifier({ text, quoted }: SqlIdentifier): Identifier {
    return { pieces: this.piecesOf(text), isQuoted: quoted };
  }

  /** One variable is one hole, so that a table named by it twice is one table. */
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
    const { site, place } = this;
    if (source.kind === 'column') {
      const column = this.columnName(source.column);
      return sourceStep(site, column, this.dataset(source.table), column, { place });
    }
    const uses = source.kind === 'hole' ? (this.holeAt(source.index)?.uses ?? []) : this.parameter(source.index);
    return uses.length > 0
      ? site.step(source.kind === 'hole' ? 'value in the query' : `parameter ${source.index}`, uses, { place })
      : undefined;
  }

  private parameter(index: number): Use[] {
    const { settings } = this.site;
    const rows = [...settings.table('SET_PREPAREDSTATEMENT_PARAMETERS'), ...settings.table('preparedStatementTable')];
    const row = rows.find(
      (each) => Number((each.PARAMETER_INDEX ?? each.indexs ?? each.indexes)?.text.replaceAll('"', '')) === index,
    );
    return this.site.evaluate(row?.PARAMETER_VALUE ?? row?.values).uses;
  }

  knownColumns(table: SqlTable): KnownColumns | undefined {
    const { temporaryTables, findings, host } = this.site.run;
    const dataset = this.dataset(table);
    const names = temporaryTables.get(dataset.key)?.flatMap(({ columns }) => columns.map(({ name }) => name));
    return findings.declaredColumns.get(dataset.key) ?? (names ? { names, complete: false } : host.columnsOf(dataset));
  }

  piecesOf(text: string): Piece[] {
    return splitAtHoles(text).map((part) =>
      typeof part === 'string' ? { kind: 'text', text: part } : (this.holeAt(part) ?? { kind: 'text', text: '' }),
    );
  }

  /** Where a range of the SQL starts in the job's file, if it stands in a literal of this component. */
  private placeOf({ start, end }: SqlSpan): Place | undefined {
    let offset = 0;
    for (const piece of this.pieces) {
      const length = piece.kind === 'text' ? piece.text.length : holeMarker(this.indexOf(piece)).length;
      if (start < offset + length)
        return piece.kind === 'text'
          ? placeInLiteral(piece, start - offset, Math.min(length, end - offset))
          : undefined;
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
