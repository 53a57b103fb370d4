/** What definitions add to a job once it has been walked: triggers, types, stale columns, and what it still lacks. */
import { definedColumns } from '../components/database/catalog';
import { definitionsOf, doubtOf, objectsOf, RELATIONS, type NamedObject } from '../components/database/objects';
import { followWrite } from '../components/database/triggers';
import { isUnknownPart, type Match } from '../definitions/match';
import type { DefinitionKind } from '../definitions/model';
import { canBeQueried } from '../definitions/queries';
import { distinct, groupsOf } from '../model/collections';
import { waitsOn, type DatabaseObject } from '../model/database-object';
import type { DatasetColumn } from '../model/dataset';
import { setEntry } from '../model/fix';
import { originsOf } from '../model/origins';
import { nameOf } from '../model/paths';
import type { Problem } from '../model/problem';
import { listed } from '../model/text';
import { fold } from '../naming/databases';
import type { Walk } from './walk';

const LISTED_NAMES = 4;

/** Columns that every table has, and that no definition lists. */
const SYSTEM_COLUMNS = /^(?:rowid|ora_rowscn|ctid|xmin|xmax|oid|tableoid|gp_segment_id|_rowid_?)$|\*|context\./i;

const SYSTEM_SCHEMAS = /^(?:pg_catalog|information_schema|performance_schema|sys|syscat|sysibm|dbc)$/i;

/** Adds to the walk's findings. */
export function applyDefinitions(walk: Walk): void {
  spreadUnreadWrites(walk);
  if (!walk.host.hasDefinitions()) return;
  const { findings } = walk;
  const contexts = new Map(walk.visits.map((context) => [context.name, context]));
  for (const write of [...findings.writes]) {
    const context = contexts.get(write.component);
    if (context) followWrite(context, write);
  }
  // A column that is read only in SQL is known from the steps that lead to it.
  const steps = findings.writes.flatMap(({ columns, influences }) => [...columns, ...influences]);
  const reached = groupsOf(
    steps.flatMap(({ step }) => originsOf(step).origins),
    ({ dataset }) => dataset.key,
  );
  for (const origins of reached) {
    const read = findings.reads.find(({ dataset }) => dataset.key === origins[0].dataset.key);
    if (read)
      read.columns = distinct(
        [...read.columns, ...origins.map(({ column }) => ({ name: column }))],
        ({ name }) => name,
      );
  }
  const reshaped = new Set(
    findings.writes.flatMap(({ dataset, lifecycle }) => (lifecycle && lifecycle !== 'TRUNCATE' ? dataset.key : [])),
  );
  for (const { dataset, component, columns } of [...findings.reads, ...findings.writes]) {
    const [object, context] = [objectsOf(walk).named.get(dataset.key), contexts.get(component)];
    if (!object || !context) continue;
    const match = definitionsOf(walk, object, RELATIONS);
    const conflict = match.conflicting.length > 0 ? doubtOf(match, object) : undefined;
    if (conflict) context.report.gap(conflict.status, conflict.reason, conflict.message);
    const [definition] = match.definitions;
    const known = definition && !reshaped.has(dataset.key) ? definedColumns(context, object) : undefined;
    if (!definition || !known?.complete) continue;
    giveTypes(columns, match, object);
    const names = new Set(known.names.map((name) => name.toLowerCase()));
    for (const { name } of columns.filter(
      (column) => !names.has(column.name.toLowerCase()) && !SYSTEM_COLUMNS.test(column.name),
    )) {
      findings.problems.push({
        code: 'undefined-column',
        message: `${component} names the column ${name}, which the definition of ${dataset.name} lacks. Correct the name, or bring the definition up to date.`,
        place: context.component.place,
        cause: `${context.component.place.file} ${dataset.key} ${name}`,
        related: [{ message: `The definition of ${dataset.name}`, place: definition.place }],
      });
    }
  }
}

/** The tables and routines that a job uses, each with whether it is defined. */
export function summariseObjects(walks: Walk[]): DatabaseObject[] {
  const uses = walks.flatMap((walk) => {
    const { named, calls } = objectsOf(walk);
    const tables = [...walk.findings.reads, ...walk.findings.writes].flatMap((use) => {
      const object = named.get(use.dataset.key);
      return object
        ? [{ walk, object, component: use.component, isWritten: 'influences' in use, call: undefined }]
        : [];
    });
    return [
      ...tables,
      ...calls.map((call) => ({ walk, object: call.object, component: call.component, isWritten: false, call })),
    ];
  });
  const own = uses.filter(
    ({ object: { segments } }) => !isUnknownPart(segments.at(-1) ?? '') && !SYSTEM_SCHEMAS.test(segments.at(-2) ?? ''),
  );
  return groupsOf(own, ({ object, call }) => `${!call} ${object.dataset.key}`).map((all) => {
    const [{ walk, object, call }] = all;
    const { dataset, segments, family } = object;
    const kinds: DefinitionKind[] = call ? ['routine', 'package'] : RELATIONS;
    const { definitions, conflicting } = definitionsOf(walk, object, kinds);
    const [definition] = [...definitions, ...conflicting];
    const isKnown = definition ?? (call ? call.isFollowed : walk.findings.declaredColumns.get(dataset.key)?.complete);
    return {
      dataset,
      kind: call ? 'routine' : definition?.kind === 'view' ? 'view' : 'table',
      state: conflicting.length > 0 ? 'conflicting' : isKnown ? 'defined' : 'missing',
      place: definition?.place,
      unfitting: isKnown
        ? undefined
        : walk.host.definitions(segments.at(-1)?.toLowerCase() ?? '').find(({ kind }) => kinds.includes(kind))?.place,
      isFetched: definition?.isFetched,
      ownNames: segments.slice(call && family.system === 'oracle' && object.isQualified ? -2 : -1),
      server: [dataset.namespace, ...(family.levels.length > 1 ? segments.slice(0, -2) : [])].join('/'),
      dialect: family.dialect,
      readers: [...new Set(all.flatMap(({ component, isWritten }) => (isWritten ? [] : component)))],
      writers: [...new Set(all.flatMap(({ component, isWritten }) => (isWritten ? component : [])))],
      calls: call ? all.filter((each) => each.walk === walk).length : 0,
      mayBeBuiltIn: all.every((each) => each.call?.mayBeBuiltIn && !each.call.isFollowed),
    };
  });
}

/** Tells each gap that waits on a definition where to fetch it, and gives a problem for what is missing. */
export function reportMissingDefinitions(walks: Walk[], objects: DatabaseObject[]): Problem[] {
  const lacking = objects.filter(({ state }) => state !== 'defined');
  const gaps = lacking.length > 0 ? walks.flatMap(({ findings }) => findings.gaps) : [];
  return gaps.flatMap((gap): Problem[] => {
    const awaited = lacking.filter((object) => waitsOn(gap, object));
    const [first] = awaited;
    if (!first || !gap.place) return [];
    const { server, dialect, kind, dataset } = first;
    if (canBeQueried(dialect)) gap.server = server;
    // The conflict has a gap of its own.
    if (first.state === 'conflicting' && gap.reason !== 'conflicting-definitions') return [];
    const names = awaited.map((object) => object.dataset.name);
    const advice = gap.server ? ', or fetch it with "talend-lineage definitions --query"' : '';
    const unfitting = awaited.find((object) => object.unfitting)?.unfitting;
    const other = unfitting ? ` The one in ${nameOf(unfitting.file)} is for another database, schema or dialect.` : '';
    const message =
      gap.reason === 'conflicting-definitions'
        ? gap.message
        : `The lineage waits on the definition of ${listed(names, LISTED_NAMES)}.${other} Add the SQL to the workspace${advice}.`;
    const isDescribable = kind === 'routine' && gap.reason === 'procedure' && awaited.length === 1;
    return [
      {
        code: gap.reason === 'conflicting-definitions' ? 'conflicting-definitions' : 'missing-definition',
        message,
        place: gap.place,
        cause: `${server} ${names.join()}`,
        related: [{ message: `${gap.component} in ${walks[0]?.job.name}`, place: gap.place }],
        fixes: isDescribable
          ? [setEntry(`Say that ${dataset.name} touches no data`, 'procedures', dataset.name, {})]
          : [],
        server: gap.server,
      },
    ];
  });
}

/** A statement that could not be read may have written any of its target's columns that the job names elsewhere. */
function spreadUnreadWrites({ findings }: Walk): void {
  for (const writes of groupsOf(findings.writes, ({ dataset }) => dataset.key)) {
    for (const write of writes.length > 1 ? writes : []) {
      const step = write.columns.find(({ name }) => name === '*')?.step;
      if (!step?.gaps?.some(({ status }) => status === 'unknown') || step.uses.length > 0 || step.source) continue;
      const names = new Set(writes.flatMap(({ columns }) => columns.map(({ name }) => name)));
      for (const { name } of write.columns) names.delete(name);
      write.columns = [...write.columns, ...[...names].map((name) => ({ name, step }))];
    }
  }
}

function giveTypes(columns: DatasetColumn[], { definitions }: Match, { family }: NamedObject): void {
  const declared = definitions[0]?.columns ?? [];
  const types = new Map(
    declared.map(({ name, type }) => [fold(family, name.text, { isQuoted: name.quoted }).toLowerCase(), type]),
  );
  for (const column of columns) column.type = types.get(column.name.toLowerCase()) || column.type;
}
