import type { Fact } from '../../model/component-sheet';
import type { Dataset } from '../../model/dataset';
import type { ComponentLineage, Instruction, JobLineage } from '../../model/job-lineage';
import type { Entry } from '../../model/picture';
import { startOf } from '../../model/place';
import { dotted } from '../../model/text';
import { REDACTED } from '../../talend/secrets';
import type { Workspace } from '../../workspace/workspace';
import { textOfComponents } from '../component-text';
import { LAYER_NAMES } from '../hover/variable';
import { variablesMentionedIn } from '../navigation/words';
import type { Canvas } from '../picture/canvas';
import { laidOut } from './sql-layout';

/** What a component does, in the order in which one would ask. What concerns one table of a mapper is shown there. */
export function factsOf(workspace: Workspace, canvas: Canvas, component: ComponentLineage): Fact[] {
  const { lineage } = canvas;
  const { connection, usesConnection, jobletFile, instructions, place } = component;
  const members = canvas.membersOf(component);
  const shared = lineage.components.filter(({ name }) => name === usesConnection);
  const datasetFact = (name: string, dataset: Dataset): Fact => ({
    name,
    value: dataset.name,
    note: dotted(dataset.namespace !== 'file' && dataset.namespace, ...dataset.notes),
    place: dataset.spelling?.place ?? place,
  });
  return [
    ...(connection ? [{ name: 'Connects to', value: connection.namespace, note: connection.database, place }] : []),
    ...(jobletFile ? [{ name: 'Joblet', value: component.type, place: startOf(jobletFile) }] : []),
    ...members.flatMap(({ writes }) => writes.map((dataset) => datasetFact('Writes', dataset))),
    ...members.flatMap(({ reads }) => reads.map((dataset) => datasetFact('Reads', dataset))),
    ...lineage.calls
      .filter((call) => call.component === component.name)
      .map(({ child, context }) => ({
        name: 'Runs',
        value: child.name,
        note: `in the context ${context}`,
        place: startOf(child.file),
      })),
    ...instructions.filter(({ kind, flow }) => kind !== 'code' && flow === undefined).map(instructionFact),
    ...shared.map((each) => ({ name: 'Connection', value: each.name, place: each.place })),
    ...contextFacts(workspace, lineage, [component, ...shared]),
  ];
}

export function codeOf({ queries, instructions }: ComponentLineage): Entry[] {
  return [
    ...queries.map(({ text, dialect, place }) => ({ title: 'SQL', code: laidOut(text, dialect), place })),
    ...instructions
      .filter(({ kind, flow }) => kind === 'code' && flow === undefined)
      .map(({ name, value, place }) => ({ title: capitalised(name), code: value, place })),
  ];
}

function instructionFact({ kind, name, value, place }: Instruction): Fact {
  const isChoice = kind === 'action' && name.startsWith('action on');
  return { name: capitalised(name), value: isChoice ? value.toLowerCase().replaceAll('_', ' ') : value, place };
}

/** These open a connection, and make no part of a name. */
const LOGIN_SETTING = /<elementParameter [^<]*?\bname="(?:USER(?:NAME)?|PASS(?:WORD)?|PROPERTIES)"[^<]*/g;

/** Names and queries are shown resolved, so only the job's text still says which variables went into them. */
function contextFacts(workspace: Workspace, { variables }: JobLineage, components: ComponentLineage[]): Fact[] {
  const used = variablesMentionedIn(textOfComponents(workspace, components).replace(LOGIN_SETTING, ''));
  return variables
    .filter(({ name }) => used.has(name))
    .flatMap(({ name, isSecret, effective }): Fact[] =>
      isSecret
        ? [{ name: `context.${name}`, value: REDACTED, note: 'a secret' }]
        : effective.map(({ value, layer, place, from }) => ({
            name: `context.${name}`,
            value: value || '(empty)',
            note: layer === 'job' ? undefined : dotted(`from ${LAYER_NAMES[layer]}`, from),
            place,
          })),
    );
}

function capitalised(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}
