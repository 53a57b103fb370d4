import { render } from '../../java/value';
import type { Use } from '../../model/step';
import { parseXml, type XmlElement } from '../../talend/xml';
import { combineRows, use } from '../flow';
import type { Site } from '../site';
import { passUnseen } from '../unknown';

/** tHMap keeps its mapping in a file of its own, as a tree of elements whose values cite input paths. */
export function hierarchicalMapper(site: Site): void {
  const path = `Maps/${render(site.part('HMAP_PATH').pieces)}.xml`;
  const file = site.run.host.projectFile(path);
  const root = file && parseXml(file.file, file.text).root?.first('outputMapElem');
  if (!root)
    return passUnseen(
      site,
      'missing-map',
      `The map ${path} ${file ? 'is not in the standard map format' : 'was not found'}`,
    );

  const elements = descendants(root);
  const influences = elements.flatMap((element) => {
    const loop = element.first('loop');
    // A loop names its own element first. Any path after that is in its filter or its sort keys.
    const clauses = loop?.content.replace(/in\$[^\s,()]*/, '') ?? '';
    return site.influence('filter', usesOf(site, clauses, 'identity'), {
      place: loop?.place,
      expression: loop?.content,
    });
  });
  const flows = site.inputs.map((edge) => site.run.flowOf(edge));
  site.produce(combineRows([...flows, { influences }]), (column, label, _, schema) => {
    const scope = (site.outputs.length > 1 && elements.find((each) => each.value('name') === schema.name)) || root;
    const element = descendants(scope).find(
      (each) => each.value('name') === column.name && each.all('child').length === 0,
    );
    const isDocument = !element && schema.columns.length === 1;
    const values = (isDocument ? elements : element ? [element] : []).flatMap((each) => each.all('value'));
    const expression = values.map((value) => value.content).join(', ');
    const isCopy = !isDocument && /^in\$[^\s,()]*$/.test(expression.trim());
    const kind = isCopy ? 'identity' : /\bAg[A-Z]\w*\(/.test(expression) ? 'aggregation' : 'transformation';
    return site.step(label, usesOf(site, expression, kind), {
      place: (isDocument ? undefined : values[0]?.place) ?? column.place,
      expression,
    });
  });
}

function usesOf(site: Site, expression: string, kind: Use['kind']): Use[] {
  return [...expression.matchAll(/in\$[^\s,()]*/g)].flatMap(([path]) => {
    const names = path.split('/');
    const edge = site.inputs.find((each) => names.includes(each.link.label)) ?? site.inputs[0];
    const flow = edge && site.run.flowOf(edge);
    const field = flow?.field(names.at(-1) ?? '');
    if (field) return use(field, kind);
    // One column that holds a whole document, out of which the path picks a node.
    if (flow?.fields.length === 1) return use(flow.fields[0], kind === 'identity' ? 'transformation' : kind);
    const gaps = [site.gap('unknown', 'missing-column', `The map's path ${path} names no column of its input.`)];
    return use({ step: site.step(path, [], { gaps }) });
  });
}

function descendants(element: XmlElement): XmlElement[] {
  return [element, ...element.all('child').flatMap(descendants)];
}
