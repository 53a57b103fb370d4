import type { Gap } from '../model/gap';
import type { ComponentContext, Handler } from './context/index';
import type { ComponentSettings } from './context/settings';
import { passOnWithGaps } from './unknown';

/** What a component's definition says of its settings, beyond the ones that its handler reads. */
export interface Declaration {
  /**
   * Talend's `SHOW_IF`, by setting; a key can list several. A hidden setting keeps a stale value, so the handler sees
   * it as missing. An entry sees what the entries before it have hidden.
   */
  shownIf?: Record<string, Condition>;
  /** Settings that change where data goes, and that the handler does not model. */
  notFollowed?: UnfollowedSetting[];
  /** A version of the component that has none of these settings is one that we do not know. */
  needsOneOf?: string[];
}

/** All of these hold: a checkbox is ticked or not, or a pattern matches a setting's text or a table's cells. */
export type Condition = Record<string, boolean | RegExp>;

export interface UnfollowedSetting {
  when: Condition;
  /** A sentence for users, which says what the setting does and what we therefore do not know. */
  message: string;
  /** What it makes of the component's columns. Without it they hold, and only the component has the gap. */
  columns?: Gap['status'];
}

/** Matches a setting that is neither missing, blank nor `""`. */
export const FILLED = /^(?!\s*(?:""|null)?\s*$)/;

export function declared(declaration: Declaration, handler: Handler): Handler {
  return (context) => {
    if (applyDeclaration(context, declaration)) handler(context);
  };
}

/** Hides settings and raises gaps. If it returns false, the component has been dealt with as an unknown one. */
export function applyDeclaration(context: ComponentContext, declaration: Declaration): boolean {
  const { type, settings, steps, report } = context;
  const { shownIf = {}, notFollowed = [], needsOneOf = [] } = declaration;
  if (needsOneOf.length > 0 && !needsOneOf.some((name) => settings.has(name))) {
    const cause = `This version of ${type}, which has no setting ${needsOneOf[0]}, is not supported`;
    passOnWithGaps(context, 'unknown-component', cause);
    return false;
  }
  for (const [names, condition] of Object.entries(shownIf)) {
    if (!holds(settings, condition)) settings.hide(names.split(' '));
  }
  for (const { when, message, columns } of notFollowed.filter((each) => holds(settings, each.when))) {
    const place = settings.text(...Object.keys(when))?.place;
    const gap = report.gap(columns ?? 'unknown', 'unsupported-setting', message, place);
    if (columns) steps.markAll(gap);
  }
  return true;
}

function holds(settings: ComponentSettings, condition: Condition): boolean {
  return Object.entries(condition).every(([name, expected]) => {
    if (typeof expected === 'boolean') return settings.isOn(name) === expected;
    const cells = settings.table(name).flatMap((row) => Object.values(row).map((cell) => cell?.text));
    return expected.test(settings.value(name) || cells.join(' '));
  });
}

/** Gives each of these components, which white space separates, the same handler. */
export function allOf(types: string, handler: Handler): Record<string, Handler> {
  return Object.fromEntries((types.match(/\w+/g) ?? []).map((type) => [type, handler]));
}
