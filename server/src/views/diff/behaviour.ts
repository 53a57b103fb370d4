/** Finds the changes that leave the lineage as it is, and still make a job do something else. */
import { diffArrays } from 'diff';
import type { Aspect, Difference } from '../../model/changes';
import { groupBy } from '../../model/collections';
import type { ComponentLineage, JobLineage } from '../../model/job-lineage';
import type { Place } from '../../model/place';
import { tokensOf, type Language } from '../../model/tokens';
import { describeInstruction } from '../../model/wording';

/** An instruction or a statement. */
interface Directive {
  component: ComponentLineage;
  aspect: 'setting' | 'statement' | 'code';
  text: string;
  place: Place;
  /** Equal for two that say the same to a component of the same kind, about the same datasets. */
  key: string;
}

type Normalise = (text: string, language: Language) => string;

export function behaviourChanges(old: JobLineage, current: JobLineage): Difference[] {
  const joblets = new Set([...old.components, ...current.components].map(({ joblet }) => joblet));
  const normalisers = new Map(
    [...joblets].map((joblet) => [joblet, normaliserFor(namesIn(old, joblet), namesIn(current, joblet))]),
  );
  const normaliserOf = ({ joblet }: ComponentLineage): Normalise => normalisers.get(joblet) as Normalise;
  const [before, after] = [directivesIn(old, normaliserOf), directivesIn(current, normaliserOf)];
  const [removed, added] = [onlyIn(before, after), onlyIn(after, before)];
  const byComponent = groupBy([...added, ...removed], ({ component }) => component.name);
  const isAdded = new Set(added);
  return [...byComponent].flatMap(([name, all]): Difference[] => {
    const [was, is] = [old, current].map(({ components }) => components.find((each) => each.name === name));
    // A reader or writer that comes or goes is told as its dataset.
    const only = was && is ? undefined : (was ?? is);
    const other = is ? old : current;
    const known = new Set([...other.inputs, ...other.outputs].map(({ dataset }) => dataset.key));
    if (only && [...only.reads, ...only.writes].some(({ key }) => !known.has(key))) return [];
    const aspects = [...groupBy(all, ({ aspect }) => aspect).values()].map((directives) => {
      const texts = (wanted: boolean): string[] =>
        directives.flatMap((each) => (isAdded.has(each) === wanted ? each.text : []));
      return aspectOf(directives[0].aspect, texts(false), texts(true), normaliserOf(directives[0].component));
    });
    const reaches = componentsAfter(is ? current : old, name).flatMap(({ writes }) => writes.map(({ key }) => key));
    const place = all.find((each) => isAdded.has(each))?.place ?? is?.place;
    const change = !was ? 'added' : is ? 'changed' : 'removed';
    return [{ change, subject: 'component', component: name, aspects, place, reaches }];
  });
}

/** The component, and those that it sends rows to or starts, however far on. */
function componentsAfter({ links, components }: JobLineage, name: string): ComponentLineage[] {
  const leaving = groupBy(links, ({ source }) => source);
  const reached = new Set([name]);
  for (const each of reached) for (const { target } of leaving.get(each) ?? []) reached.add(target);
  return components.filter((component) => reached.has(component.name));
}

/** The name of a flow or a component that only one side has was renamed, and counts for nothing. */
function normaliserFor(before: Set<string>, after: Set<string>): Normalise {
  const isRenamed = (name: string): boolean => before.has(name) !== after.has(name);
  return (text, language) => {
    const tokens = tokensOf(
      text.replace(/(?<![\w.])\w+/g, (word) => (isRenamed(word) ? '_' : word)),
      language,
    );
    const plain = tokens.map((token) =>
      /^["']/.test(token) ? token : (language === 'sql' ? token.toLowerCase() : token).replace(/\s/g, ''),
    );
    return plain.join(' ').replace(/(?: ;)+$/, '');
  };
}

/** A joblet has names of its own, which may be the same as the job's. */
function namesIn(lineage: JobLineage, joblet: string | undefined): Set<string> {
  const components = lineage.components.filter((component) => component.joblet === joblet);
  const links = lineage.links.filter(({ place }) => place.file === components[0]?.place.file);
  const flows = components.flatMap((each) => each.flows.filter(({ role }) => role !== 'written'));
  return new Set([...links.map(({ label }) => label), ...[...flows, ...components].map(({ name }) => name)]);
}

function directivesIn(
  { components }: JobLineage,
  normaliserOf: (component: ComponentLineage) => Normalise,
): Directive[] {
  return components.flatMap((component) => {
    const normalise = normaliserOf(component);
    const about = component.writes.map(({ key }) => key).join();
    const instructions = component.instructions.map((instruction): Directive => {
      const { kind, name, value, place, flow = '', checksum } = instruction;
      const key = [about, name, normalise(flow, 'java'), normalise(value, 'java'), checksum].join('\n');
      const isBlock = name.endsWith('code') && kind === 'code';
      return {
        component,
        aspect: isBlock ? 'code' : 'setting',
        text: isBlock ? value : describeInstruction(instruction),
        place,
        key,
      };
    });
    const statements = component.queries.map(({ text, place }): Directive => {
      return { component, aspect: 'statement', text, place, key: normalise(text, 'sql') };
    });
    return [...instructions, ...statements];
  });
}

/** Those of `own` that find no partner in `other`. Partners in a component of the same name are paired first. */
function onlyIn(own: Directive[], other: Directive[]): Directive[] {
  const unpaired = groupBy(other, ({ key }) => key);
  const lacks = (directive: Directive, fits: (partner: Directive) => boolean): boolean => {
    const partners: Directive[] = unpaired.get(directive.key) ?? [];
    const at = partners.findIndex(fits);
    return at < 0 || partners.splice(at, 1).length === 0;
  };
  const names = new Set(other.map(({ component }) => component.name));
  const ownNames = new Set(own.map(({ component }) => component.name));
  return own
    .filter((directive) => lacks(directive, ({ component }) => component.name === directive.component.name))
    .filter((directive) =>
      lacks(directive, ({ component }) => !names.has(directive.component.name) || !ownNames.has(component.name)),
    );
}

/** Of a statement or a block of code that was edited, only the lines that differ. */
function aspectOf(aspect: Directive['aspect'], removed: string[], added: string[], normalise: Normalise): Aspect {
  if (aspect === 'setting' || removed.length === 0 || added.length === 0) return { aspect, removed, added };
  const language = aspect === 'code' ? 'java' : 'sql';
  const linesOf = (texts: string[]): { text: string; key: string }[] =>
    texts
      .flatMap((text) => text.split(/\r\n?|\n/))
      .map((line) => ({ text: line.trim(), key: normalise(line, language) }))
      .filter(({ key }) => key !== '');
  const parts = diffArrays(linesOf(removed), linesOf(added), { comparator: (a, b) => a.key === b.key });
  const side = (name: 'removed' | 'added'): string[] =>
    parts.flatMap((part) => (part[name] ? part.value.map(({ text }) => text).join('\n') : []));
  const isHidden = parts.every((part) => !part.added && !part.removed);
  return { aspect, removed: side('removed'), added: isHidden ? ['(a literal that is not shown)'] : side('added') };
}
