import type { JobLineage, ValueLayer, VariableSummary } from '../../model/job-lineage';
import { placeKey } from '../../model/place';
import { dotted } from '../../model/text';
import type { ContextGroupItem, ContextVariable } from '../../talend/item';
import { redact } from '../../talend/secrets';
import type { SuppliedValue } from '../../workspace/workspace';
import type { Links } from '../editor/links';
import { code, paragraphs, section, table, text, type Section } from './markdown';

const MAX_VALUES = 12;
const SECRET = 'A secret: its values are never shown.';

export const LAYER_NAMES: Record<ValueLayer, string> = {
  job: "the job's stored value",
  caller: 'a caller',
  'context-file': 'a context file',
  database: 'a database, at run time',
  java: 'an assignment in Java',
  'replacement-file': 'contextReplacement.txt',
  configuration: 'talend-lineage.yaml',
};

export function variableHover(
  lineage: JobLineage,
  variable: VariableSummary,
  supplied: SuppliedValue[],
  links: Links,
): string {
  const title = dotted(`**context.${text(variable.name)}**`, text(variable.type));
  if (variable.isSecret) return paragraphs(title, SECRET);
  const inEffect = new Set(variable.effective.map(({ place }) => placeKey(place)));
  return paragraphs(
    title,
    table(
      section('Value', variable.effective, MAX_VALUES, ({ value, layer, place, from }) => {
        return `${code(value)} from ${links.to(place, LAYER_NAMES[layer])}${from ? ` (${text(from)})` : ''}`;
      }),
      suppliedSection(
        supplied.filter(({ place }) => !inEffect.has(placeKey(place))),
        links,
      ),
      storedSection(variable.stored, lineage.contexts.used, links),
    ),
  );
}

export function groupVariableHover(
  groupName: string,
  group: ContextGroupItem,
  { name, type, isSecret }: ContextVariable,
  supplied: SuppliedValue[],
  links: Links,
): string {
  const title = dotted(`**context.${text(name)}**`, text(type), `context group ${text(groupName)}`);
  const definitions = group.contexts.flatMap((context) =>
    context.variables.filter((each) => each.name === name).map((each) => ({ ...each, context: context.name })),
  );
  if (isSecret || definitions.some((each) => each.isSecret)) return paragraphs(title, SECRET);
  // A group's values are as they were read, and a URL among them may hold a password.
  const stored = definitions.map((each) => ({ ...each, value: redact(each.value) }));
  return paragraphs(title, table(suppliedSection(supplied, links), storedSection(stored, [], links)));
}

function suppliedSection(supplied: SuppliedValue[], links: Links): Section {
  return section('Supplied', supplied, MAX_VALUES, ({ value, layer, place, context, job }) => {
    const scope = [job && `for ${text(job)}`, context && `in the context ${text(context)}`].filter(Boolean);
    return [`${code(redact(value))} by ${links.to(place, LAYER_NAMES[layer])}`, ...scope].join(' ');
  });
}

function storedSection(stored: VariableSummary['stored'], used: string[], links: Links): Section {
  return section('Stored', stored, MAX_VALUES, ({ context, value, place }) => {
    return `${links.to(place, context)}: ${code(value)}${used.includes(context) ? ' *(context in use)*' : ''}`;
  });
}
