import { distinct, groupsOf } from '../../model/collections';
import { isFormula } from '../../model/explanation';
import type { Step } from '../../model/step';
import type { Links } from '../editor/links';
import { code, inline, text, type Section } from './markdown';

const MAX_STOPS = 14;
const MAX_STEPS_PER_STOP = 4;

/** The steps of one component. */
type ComponentSteps = [Step, ...Step[]];

/**
 * The components on the way, sources first. Each appears once, however many routes cross it, and an arrow joins
 * two only where the first feeds the second. `shown` are the steps whose expressions the hover has already printed.
 */
export function pathSection(steps: Step[], shown: Step[], job: string, links: Links): Section {
  if (steps.length < 2) return { heading: 'Path', lines: [] };
  const stops = groupsOf(steps.toReversed(), stopKey)
    .map((stop) => stop.reverse() as ComponentSteps)
    .reverse();
  const kept = mostTelling(stops);
  const lines: string[][] = [];
  kept.forEach((stop, index) => {
    const previous = kept[index - 1];
    const continues = previous && isFedOnlyBy(stop, previous) && !previous.some(isFormula);
    if (!continues) lines.push([]);
    lines.at(-1)?.push(renderStop(stop, shown, job, links));
  });
  const rendered = lines.map((line) => line.join(' → '));
  if (kept.length < stops.length) rendered.push(`*${kept.length} of ${stops.length} components shown*`);
  return { heading: 'Path', lines: rendered };
}

function stopKey(step: Step): string {
  return `${step.job} ${step.component}`;
}

/** A long path keeps its two ends, then the components that change the value, nearest first. */
function mostTelling(stops: ComponentSteps[]): ComponentSteps[] {
  const nearestFirst = stops.toReversed();
  const ranked = new Set([
    ...nearestFirst.slice(0, 1),
    ...stops.slice(0, 1),
    ...nearestFirst.filter((stop) => stop.some((step) => isFormula(step) || step.gaps?.length)),
    ...nearestFirst,
  ]);
  const kept = new Set([...ranked].slice(0, MAX_STOPS));
  return stops.filter((stop) => kept.has(stop));
}

function isFedOnlyBy(stop: ComponentSteps, previous: ComponentSteps): boolean {
  const feeders = new Set(stop.flatMap((step) => step.uses.map((use) => stopKey(use.step))));
  feeders.delete(stopKey(stop[0]));
  return feeders.size === 1 && feeders.has(stopKey(previous[0]));
}

function renderStop(stop: ComponentSteps, shown: Step[], job: string, links: Links): string {
  const [first] = stop;
  const different = distinct(stop, (step) => `${step.label} ${step.expression}`);
  const steps = inline(different, MAX_STEPS_PER_STOP, (step) => {
    const expression = isFormula(step) && !shown.includes(step) ? step.expression : undefined;
    return links.to(step.place, step.label) + (expression ? ` ${code(expression, 90)}` : '');
  });
  const component = first.job === job ? first.component : `${first.job} › ${first.component}`;
  return `${text(component, 80)}: ${steps}`;
}
