/** Which objects of databases the jobs use, what waits on those that are not defined, and the query that fetches them. */
import { canBeQueried, catalogQuery } from '../definitions/queries';
import { distinct, groupBy, groupsOf } from '../model/collections';
import {
  waitsOn,
  type CatalogQuery,
  type DatabaseObject,
  type DefinitionsAnswer,
  type ListedObject,
} from '../model/database-object';
import { identityKey, identityOf } from '../model/dataset';
import { withViews, type JobLineage } from '../model/job-lineage';
import { describeLocation, startOfRange, type Locate } from '../model/place';
import { Refusal } from '../model/refusal';
import { asJson, asLines, compareText, count, dotted } from '../model/text';

interface ObjectUse {
  object: DatabaseObject;
  lineage: JobLineage;
}

/** If one job creates a table, it is defined for all. */
const STATES: DatabaseObject['state'][] = ['conflicting', 'defined', 'missing'];

export function listObjects(jobs: JobLineage[], locate: Locate, server?: string): DefinitionsAnswer {
  const all = usesByObject(jobs).filter((uses) => uses.some(({ object }) => !object.mayBeBuiltIn));
  const chosen = server === undefined ? all : onServer(all, server);
  const objects = chosen.map((uses): ListedObject => {
    const [{ object }] = uses;
    const waiting = uses.filter((use) => use.object.state !== 'defined');
    return {
      ...identityOf(object.dataset),
      kind: object.kind,
      state: object.state,
      server: object.server,
      location: object.place && startOfRange(locate(object.place)),
      unfitting: object.unfitting && startOfRange(locate(object.unfitting)),
      jobs: distinct(
        uses.map(({ lineage }) => identityOf(lineage.job)),
        identityKey,
      ),
      waitingColumns: object.state === 'defined' ? 0 : waiting.flatMap(columnsWaiting).length,
      waitingCalls: waiting.reduce((sum, use) => sum + use.object.calls, 0),
    };
  });
  const weight = (each: ListedObject): number => each.waitingColumns + each.waitingCalls;
  const isDefined = (each: ListedObject): number => Number(each.state === 'defined');
  objects.sort(
    (a, b) =>
      weight(b) - weight(a) ||
      isDefined(a) - isDefined(b) ||
      compareText(a.server, b.server) ||
      compareText(a.name, b.name),
  );
  return { formatVersion: 1, objects };
}

/** It asks again for what an earlier query fetched, so that its result can replace the earlier one. */
export function queryFor(jobs: JobLineage[], server?: string): CatalogQuery {
  const all = usesByObject(jobs);
  const wanted = (server === undefined ? all : onServer(all, server))
    .map(([{ object }]) => object)
    .filter(({ state, place, isFetched }) => state !== 'defined' || isFetched || !place);
  const servers = groupsOf(wanted, (object) => object.server).sort((a, b) => b.length - a.length);
  const [objects, another] = servers.filter(([{ dialect }]) => canBeQueried(dialect));
  if (servers.length === 0) throw new Refusal('No definition is missing, so there is nothing to fetch.');
  const names = servers.map((each) => `${each[0].server} (${count(each.length, 'object')})`);
  if (!objects) throw new Refusal('There is no catalog query for this kind of database. Add its SQL scripts.', names);
  if (another) throw new Refusal('The jobs use several databases. Choose one with --server:', names);
  const [{ dialect, dataset, server: name }] = objects;
  const sql = catalogQuery(
    dialect,
    dataset.namespace,
    objects.flatMap(({ ownNames }) => ownNames),
  );
  return { server: name, objectCount: objects.length, sql: sql ?? '' };
}

export function formatDefinitions(answer: DefinitionsAnswer, format: 'text' | 'json'): string {
  if (format === 'json') return asJson(answer);
  const servers = [...groupBy(answer.objects, ({ server }) => server)];
  return asLines(
    servers.flatMap(([server, objects]) => {
      const defined = objects.filter(({ state }) => state === 'defined').length;
      const width = objects.reduce((widest, { name }) => Math.max(widest, name.length), 0);
      const lines = objects.map((each) =>
        `  ${each.state.padEnd(11)} ${each.kind.padEnd(7)} ${each.name.padEnd(width)}  ${detailsOf(each)}`.trimEnd(),
      );
      return [`${server}: ${defined} of ${count(objects.length, 'object')} defined`, ...lines];
    }),
  );
}

function detailsOf({ state, location, unfitting, waitingColumns, waitingCalls }: ListedObject): string {
  if (state === 'defined') return location ? describeLocation(location) : 'by a job or the configuration';
  const waiting = [waitingColumns && count(waitingColumns, 'column'), waitingCalls && count(waitingCalls, 'call')];
  return dotted(
    waitingColumns + waitingCalls > 0 && `holds up ${waiting.filter(Boolean).join(' and ')}`,
    location && `${describeLocation(location)} differs from another`,
    unfitting && `${describeLocation(unfitting)} is for another database, schema or dialect`,
  );
}

/** In each group, the first use speaks for the object. */
function usesByObject(jobs: JobLineage[]): [ObjectUse, ...ObjectUse[]][] {
  const uses = withViews(jobs).flatMap((lineage) => (lineage.objects ?? []).map((object) => ({ object, lineage })));
  uses.sort((a, b) => STATES.indexOf(a.object.state) - STATES.indexOf(b.object.state));
  return groupsOf(uses, ({ object }) => `${object.kind === 'routine'} ${object.dataset.key}`);
}

/** By its whole name, else by a part of it. */
function onServer<Uses extends [ObjectUse, ...ObjectUse[]]>(all: Uses[], typed: string): Uses[] {
  const exact = all.filter(([{ object }]) => object.server === typed);
  const fitting = all.filter(([{ object }]) => object.server.toLowerCase().includes(typed.toLowerCase()));
  if (fitting.length > 0) return exact.length > 0 ? exact : fitting;
  const names = [...new Set(all.map(([{ object }]) => object.server))].sort();
  throw new Refusal(`No job uses a server "${typed}".${names.length > 0 ? ' The servers are:' : ''}`, names);
}

function columnsWaiting({ object, lineage }: ObjectUse): unknown[] {
  return lineage.outputs
    .flatMap(({ columns }) => columns)
    .filter(({ gaps }) => gaps.some((gap) => waitsOn(gap, object)));
}
