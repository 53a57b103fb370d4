import type { JavaEnvironment } from '../java/environment';
import { textAt } from '../model/place';
import type { Site } from './site';

/** Finds the user's replacement for an expression of this component. Undefined if there is none to find. */
export function overrideFinder({ run, name, component }: Site): JavaEnvironment['override'] {
  const overrides = run.host
    .overrides(run.job.name)
    .filter((each) => ['', name, component.name].includes(each.component));
  if (overrides.length === 0) return undefined;
  const byExpression = new Map(overrides.map((each) => [comparable(each.expression), each]));
  return (expression) => {
    const found = byExpression.get(comparable(expression));
    if (found) run.findings.usedOverrides.add(found.place);
    return found && textAt(found.replacement, found.place);
  };
}

/** Without white space outside literals, and without the parentheses that Studio puts around a cast. */
function comparable(code: string): string {
  const compact = code.replace(/("(?:[^"\\]|\\.)*")|\s+/g, '$1').replace(/;$/, '');
  return /^\(\(\w+\)[^]*\)$/.test(compact) ? compact.slice(1, -1) : compact;
}
