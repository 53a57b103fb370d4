import type { Dataset } from '../../model/dataset';
import { askForEntry, setEntry } from '../../model/fix';
import type { Problem } from '../../model/problem';
import { conventionsOf } from '../../naming/conventions';
import { addressOf, compareNamespaces, isLoopback } from '../../naming/likeness';
import { hasDrive } from '../../naming/location';
import { showName } from '../../naming/rules';
import { relatedUses, rootOf, type DatasetUse, type NameCheck } from './name-check';

/** The uses of one spelling. */
type Spelt = [DatasetUse, ...DatasetUse[]];

/** A name that so many servers have is a design, and comparing each pair would be slow. */
const MAX_SPELLINGS = 30;

/** One name, in two cases or on what looks like one server under two addresses. */
export const twoSpellings: NameCheck = {
  groupsOf: ({ dataset }) =>
    isComparable(dataset) ? [`${addressOf(dataset.namespace).family} ${dataset.name.toLowerCase()}`] : [],
  judge(uses) {
    if (isOneSpelling(uses)) return [];
    const spellings = spellingsOf(uses, ({ dataset }) => dataset.key);
    if (spellings.length > MAX_SPELLINGS) return [];
    return spellings.flatMap((rare, at) =>
      spellings
        .slice(0, at)
        .flatMap((usual) => (mayBeOne(rare, usual) ? (differInAddress(rare, usual) ?? differInCase(rare, usual)) : []))
        .slice(0, 1),
    );
  },
};

/** A table that is only ever named without its schema, while the database has it in exactly one other. */
export const assumedSchemas: NameCheck = {
  groupsOf({ dataset }) {
    const [database, , table, extra] = dataset.name.toLowerCase().split('.');
    const hasSchema = dataset.kind === 'table' && table && !extra && isComparable(dataset);
    return hasSchema ? [`${dataset.namespace} ${database} ${table}`] : [];
  },
  judge(uses) {
    if (isOneSpelling(uses)) return [];
    const schemaOf = ({ dataset }: DatasetUse): string => dataset.name.split('.')[1] ?? '';
    const spellings = spellingsOf(uses, (use) => schemaOf(use).toLowerCase());
    const isAssumed = (spelt: Spelt): boolean => spelt.every(({ spelling }) => spelling.isSchemaAssumed);
    const [bare, named] = [spellings.find(isAssumed), spellings.find((spelt) => !isAssumed(spelt))];
    if (spellings.length !== 2 || !bare || !named || !mayBeOne(bare, named)) return [];
    // Each with a writer of its own, they are more likely two stages of a load.
    if ([bare, named].every((spelt) => spelt.some(({ isWritten }) => isWritten))) return [];
    const [{ dataset, spelling }, schema] = [bare[0], schemaOf(named[0])];
    const database = `${dataset.namespace} ${dataset.name.split('.')[0]}`;
    const message = `No schema is set, so this is taken to be ${dataset.name}, but ${named[0].lineage.job.name} uses ${named[0].dataset.name}. If they are one table, enter the schema or set the database's default.`;
    const fixes = [setEntry(`Make ${schema} the default schema of ${database}`, 'defaultSchemas', database, schema)];
    const related = [...relatedUses(named), ...relatedUses(bare.slice(1))];
    return [{ code: 'two-spellings', message, place: spelling.place, cause: `${database} ${schema}`, related, fixes }];
  },
};

/** Under `datasetNamespace`, only names tell datasets apart. */
export const mergedDatasets: NameCheck = {
  groupsOf: ({ dataset, spelling }) => (spelling.overridden ? [dataset.key] : []),
  judge(uses, key) {
    const [usual, rare] = spellingsOf(uses, ({ spelling }) => spelling.overridden ?? '');
    if (!usual || !rare) return [];
    const [{ dataset, spelling }] = rare;
    const own = showName({ namespace: spelling.overridden ?? '', name: dataset.name });
    const message = `${dataset.name} is in both ${spelling.overridden} and ${usual[0].spelling.overridden}, and datasetNamespace makes them one dataset. Give one another name under datasetAliases.`;
    const fixes = [askForEntry(`Rename ${own}`, 'datasetAliases', own, 'A namespace, a space and the new name')];
    return [
      { code: 'merged-datasets', message, place: spelling.place, cause: key, related: relatedUses(usual), fixes },
    ];
  },
};

function differInAddress(first: Spelt, second: Spelt): Problem[] | undefined {
  const namespaces = [first, second].map(([{ dataset }]) => dataset.namespace);
  const [a = '', b = ''] = namespaces;
  if (a === b) return undefined;
  const likeness = compareNamespaces(a, b);
  if (!likeness || likeness.kind === 'other-host' || likeness.kind === 'unknown-host') return [];
  // Every table of the two servers must propose the same direction, so it depends on the addresses where it can.
  const isFirstBetter =
    likeness.kind === 'port' ? hasUsualPort(a) : likeness.kind === 'short-host' && a.length > b.length;
  const [wrong, right] = isFirstBetter ? [second, first] : [first, second];
  const [from, to] = isFirstBetter ? [b, a] : [a, b];
  const message = `${wrong[0].dataset.name} is in ${from} here, and in ${to} for ${right[0].lineage.job.name}. They differ in ${likeness.reason}. If they are one server, correct one or add an alias.`;
  const fixes = [
    setEntry(`Use ${to} in place of ${from}`, 'namespaceAliases', from, to),
    setEntry(`Use ${from} in place of ${to}`, 'namespaceAliases', to, from),
  ];
  const [place, cause] = [rootOf(wrong[0]), namespaces.sort().join(' ')];
  return [{ code: 'two-spellings', message, place, cause, related: relatedUses([wrong[0], right[0]]), fixes }];
}

/** Elsewhere than in tables and on Windows, case does tell datasets apart. */
function differInCase(rare: Spelt, usual: Spelt): Problem[] {
  const [{ dataset, spelling }, other] = [rare[0], usual[0].dataset];
  const isTable = dataset.kind === 'table';
  if (!isTable && !hasDrive(dataset.name)) return [];
  const separator = isTable ? '.' : '/';
  const [own, others] = [dataset.name.split(separator), other.name.split(separator)];
  const length = own.findLastIndex((segment, at) => segment !== others[at]) + 1;
  const [from = '', to = ''] = [own, others].map((segments) => segments.slice(0, length).join(separator));
  const message = `${from} is spelt ${to} in ${usual[0].lineage.job.name}, and a catalog takes them for two. If they are one, correct the case or add a rule.`;
  const letterCase = other.name === other.name.toUpperCase() ? 'upper' : 'lower';
  const fixes = isTable
    ? [
        setEntry(
          `Write the names in ${dataset.namespace} in ${letterCase} case`,
          'nameCase',
          dataset.namespace,
          letterCase,
        ),
        setEntry(`Use ${other.name} in place of ${dataset.name}`, 'datasetAliases', showName(dataset), showName(other)),
      ]
    : [setEntry(`Use ${to} in place of ${from}`, 'pathMappings', from, to)];
  const cause = `${dataset.namespace} ${from.toLowerCase()}`;
  return [{ code: 'two-spellings', message, place: spelling.place, cause, related: relatedUses(usual), fixes }];
}

/** A job that uses both knows them to be two. So are those on the local machines of two projects. */
function mayBeOne(first: Spelt, second: Spelt): boolean {
  const jobs = new Set(first.map(({ lineage }) => lineage));
  if (second.some(({ lineage }) => jobs.has(lineage))) return false;
  const { host } = addressOf(first[0].dataset.namespace);
  if (host && !isLoopback(host)) return true;
  const projects = new Set(first.map(({ lineage }) => lineage.job.projectRoot));
  return second.some(({ lineage }) => projects.has(lineage.job.projectRoot));
}

function isOneSpelling(uses: Spelt): boolean {
  return uses.every(({ dataset }) => dataset.key === uses[0].dataset.key);
}

/** The most used first. */
function spellingsOf(uses: DatasetUse[], keyOf: (use: DatasetUse) => string): Spelt[] {
  const byKey = new Map<string, Spelt>();
  for (const use of uses) {
    const key = keyOf(use);
    if (!byKey.get(key)?.push(use)) byKey.set(key, [use]);
  }
  return [...byKey.values()].sort((a, b) => b.length - a.length);
}

function isComparable({ namespace, name }: Dataset): boolean {
  return !namespace.includes('unresolved.') && !name.startsWith('unresolved/');
}

function hasUsualPort(namespace: string): boolean {
  return addressOf(namespace).port === String(conventionsOf(namespace)[0]?.port);
}
