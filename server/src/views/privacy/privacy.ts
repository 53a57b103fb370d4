import { distinct, groupsOf } from '../../model/collections';
import { identityKey } from '../../model/dataset';
import { count, listed, oneLine } from '../../model/text';
import { columnName } from '../../model/wording';
import type { Block, Section, Written } from '../document/document';
import { tableOf, type ReportScope } from '../report/scope';
import { EXPOSURES } from '../trace/labels';
import { auditOf, type Audit, type ReachedPlace } from './audit';

const MAX_NAMES = 6;

export async function writePrivacy(scope: ReportScope): Promise<Written> {
  const audit = await auditOf(scope);
  const { tagged, places, gaps, suggestions } = audit;
  const placeTable = (name: string, kind: ReachedPlace['kind']): Block => ({
    table: tableOf(
      name,
      '',
      places.filter((place) => place.kind === kind),
      [
        [kind === 'message' ? 'Shown in' : 'System', ({ namespace }) => namespace],
        [
          kind === 'message' ? 'By' : 'Place',
          ({ name: own, column }) => (kind === 'message' ? own : columnName(own, column)),
        ],
        ['Tags', ({ tags }) => tags.join(', ')],
        ['Masking', ({ exposure }) => EXPOSURES[exposure], 'status'],
        ['Path', ({ path }) => path.join('\n→ '), 'prose'],
        ['Jobs', ({ jobs }) => jobs.map(scope.jobName).join('\n')],
        ['Status', ({ status }) => (status === 'traced' ? '' : status), 'status'],
        ['Location', ({ location }) => location],
      ],
    ),
  });
  const lost = tableOf(
    'Where the trail is lost',
    'Beyond these points, tagged values may reach places that are not listed.',
    gaps,
    [
      ['Job', ({ job }) => job && scope.jobName(job)],
      ['Component', ({ component }) => component],
      ['Status', ({ status }) => status, 'status'],
      ['Explanation', ({ message }) => oneLine(message), 'prose'],
      ['Concerns', (gap) => listed(gap.from, MAX_NAMES), 'prose'],
      ['Location', ({ location }) => location],
    ],
  );
  const sources = tableOf('Tagged columns', 'As columnTags in talend-lineage.yaml gives them.', tagged, [
    ['System', ({ namespace }) => namespace],
    ['Dataset', ({ name }) => name],
    ['Column', ({ column }) => column],
    ['Tags', ({ tags }) => tags.join(', ')],
  ]);
  const advice =
    'Suggestions only, by the names of columns that no tagged value reaches. Tag those that are personal, and write this report again.';
  const suggested = tableOf(
    'Suggestions',
    advice,
    groupsOf(suggestions, (each) => `${identityKey(each)}\n${each.category}`),
    [
      ['System', ([{ namespace }]) => namespace],
      ['Dataset', ([{ name }]) => name],
      ['Looks like', ([{ category }]) => category],
      ['Columns', (all) => all.map(({ column }) => column).join(', '), 'prose'],
    ],
  );
  return {
    title: `Where tagged data goes in ${scope.projects}`,
    summary: `${count(tagged.length, 'tagged column')} reaching ${count(distinctPlaces(places).length, 'place')}`,
    data: audit,
    sections: [
      summaryOf(audit),
      { heading: 'Logs, console and e-mail', blocks: [placeTable('Logs, console and e-mail', 'message')] },
      { heading: 'Tables, files and services', blocks: [placeTable('Tables, files and services', 'dataset')] },
      ...[lost, sources, suggested].map((table) => ({ heading: table.name, blocks: [{ table }] })),
    ],
  };
}

function summaryOf({ tagged, places, gaps, suggestions, unusedEntries }: Audit): Section {
  const clear = distinctPlaces(places.filter(({ exposure }) => exposure === 'clear'));
  const systems = groupsOf(clear, ({ namespace }) => namespace).sort((a, b) => b.length - a.length);
  const messages = new Set(clear.flatMap(({ kind, name }) => (kind === 'message' ? name : [])));
  const sentences = [
    tagged.length === 0
      ? 'No column is tagged, so nothing was followed. Tag columns under columnTags in talend-lineage.yaml; the suggestions are a start.'
      : `Tagged columns: ${tagged.length}. Places that they reach: ${distinctPlaces(places).length}, and ${clear.length} of them not masked. ` +
        `Components that show them, not masked, in a log, on the console or in an e-mail: ${messages.size}.`,
    gaps.length > 0 && `The trail is lost or only assumed at ${count(gaps.length, 'point')}, so there may be more.`,
    unusedEntries.length > 0 && `Warning: these entries of the configuration tag nothing: ${unusedEntries.join(', ')}.`,
    suggestions.length > 0 && `Untagged columns whose names look personal: ${suggestions.length}.`,
    "Read from the jobs' design files; no job was run. Masked means that only a hash, a count or a masked form arrives, and influence only " +
      'that the value just chooses between others. What a database, a service or a person does with the data next is not seen, nor is what an error message may print.',
  ];
  const bars = systems.map((all): [string, number] => [all[0].namespace, all.length]);
  const chart = bars.length > 0 ? [{ chart: { title: 'Not masked, by system', unit: 'Places', bars } }] : [];
  return { heading: 'Summary', blocks: [...sentences.flatMap((text) => (text ? { text } : [])), ...chart] };
}

/** Several tagged columns can reach one place. */
function distinctPlaces(places: ReachedPlace[]): ReachedPlace[] {
  return distinct(places, (place) => `${identityKey(place)}\n${place.column}`);
}
