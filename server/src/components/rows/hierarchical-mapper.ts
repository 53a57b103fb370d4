import { render } from '../../java/value';
import type { Use } from '../../model/step';
import { parseXml } from '../../talend/xml';
import type { XmlElement } from '../../talend/xml-element';
import type { ComponentContext } from '../context/index';
import { combineRows, use } from '../flow';
import { passOnWithGaps } from '../unknown';

/** tHMap's mapping is a file of its own: a tree of output elements, whose values cite paths like `in$/row1/name`. */
export function hierarchicalMapper(context: ComponentContext): void {
  const { walk, settings, flows, steps } = context;
  const path = `Maps/${render(settings.part('HMAP_PATH').pieces)}.xml`;
  const file = walk.host.projectFile(path);
  const root = file && parseXml(file.file, file.text).root?.first('outputMapElem');
  const fault = file ? 'is not in the standard map format' : 'was not found';
  if (!root) return passOnWithGaps(context, 'missing-map', `The map ${path} ${fault}`);

  const elements = descendants(root);
  const influences = elements.flatMap((element) => {
    const loop = element.first('loop');
    // A loop names its own element first. Any path after that is in its filter or its sort keys.
    const clauses = loop?.content.replace(/in\$[^\s,()]*/, '') ?? '';
    const uses = usesOf(context, clauses, 'identity');
    return steps.influence('filter', uses, { place: loop?.place, expression: loop?.content });
  });

  flows.send(combineRows([...flows.incoming, { influences }]), (column, label, _, schema) => {
    const scope = (flows.outputs.length > 1 && elements.find((each) => each.value('name') === schema.name)) || root;
    const element = descendants(scope).find(
      (each) => each.value('name') === column.name && each.all('child').length === 0,
    );
    const isDocument = !element && schema.columns.length === 1;
    const values = (isDocument ? elements : element ? [element] : []).flatMap((each) => each.all('value'));
    const expression = values.map((value) => value.content).join(', ');
    const isCopy = !isDocument && /^in\$[^\s,()]*$/.test(expression.trim());
    const kind = isCopy ? 'identity' : /\bAg[A-Z]\w*\(/.test(expression) ? 'aggregation' : 'transformation';
    const place = (isDocument ? undefined : values[0]?.place) ?? column.place;
    return steps.make(label, usesOf(context, expression, kind), { place, expression });
  });
}

function usesOf({ walk, flows, steps, report }: ComponentContext, expression: string, kind: Use['kind']): Use[] {
  return [...expression.matchAll(/in\$[^\s,()]*/g)].flatMap(([path]) => {
    const names = path.split('/');
    const edge = flows.inputs.find((each) => names.includes(each.link.label)) ?? flows.inputs[0];
    const flow = edge && walk.flowOf(edge);
    const field = flow?.field(names.at(-1) ?? '');
    if (field) return use(field, kind);
    // A flow's only column holds a whole document, out of which the path picks a node.
    if (flow?.fields.length === 1) return use(flow.fields[0], kind === 'identity' ? 'transformation' : kind);
    const gaps = [report.unknown('missing-column', `The map's path ${path} names no column of its input.`)];
    return use({ step: steps.make(path, [], { gaps }) });
  });
}

function descendants(element: XmlElement): XmlElement[] {
  return [element, ...element.all('child').flatMap(descendants)];
}
