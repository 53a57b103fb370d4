import type { AnalysisHost, ManualValue } from '../../components/host';
import type { Invocation } from '../../components/invocation';
import type { Place } from '../../model/place';

/** How one run differs from what the index assumes. */
export interface RunConditions {
  context: string;
  /** No job called it, so it has its own values. */
  isAlone?: boolean;
  /** Its masks also read the files that other jobs write, as in `Workspace.jobs`. */
  takesWrittenFiles?: boolean;
  /** Context values that outrank all others. */
  values?: Map<string, string>;
}

/** The calls that name the run's context or, if none does, all of them as if they did. */
export function callsInRun(calls: Invocation[], { context }: RunConditions): Invocation[] {
  const inContext = calls.filter((call) => call.context.toLowerCase() === context.toLowerCase());
  return inContext.length > 0 ? inContext : calls.map((call) => ({ ...call, context }));
}

export function hostInRun(host: AnalysisHost, { context, values }: RunConditions, place: Place): AnalysisHost {
  const given = [...(values ?? [])].map(([name, value]): ManualValue => ({
    name,
    value,
    layer: 'configuration',
    place,
  }));
  return {
    ...host,
    chosenContext: () => context,
    manualValues: (...question) => [...host.manualValues(...question), ...given],
  };
}
