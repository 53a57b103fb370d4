import type { Hole } from '../../java/value';
import type { Connection } from '../../naming/connection';
import type { ComponentContext } from './index';

/** What is known of the connection that a component opens or uses. */
export interface Session {
  /** The name of the connection component whose settings it uses. */
  usesConnection?: string;
  /** Its connection component is missing, and the settings that it stores itself are leftovers. */
  hasLostConnection?: boolean;
  /** What a connection component has opened. The fields below are also for connection components only. */
  connection?: Connection;
  /** The database and schema that a statement such as `USE dw` has made current. */
  current?: Connection['current'];
  /** What statements such as `SET @n = …` have left in variables. */
  sqlVariables?: Map<string, Hole>;
  /** The name under which child jobs share it. */
  sharedName?: string;
}

/** The component whose settings say where this one connects: a connection component, or itself. */
export function connectionOwner(context: ComponentContext, setting = 'CONNECTION'): ComponentContext {
  const { component, walk, settings, report, session } = context;
  const reference = settings.text(
    'connection.referencedComponent.componentInstanceId',
    'referencedComponent.componentInstanceId',
  );
  const isImplied = !settings.has('USE_EXISTING_CONNECTION') && setting !== 'CONNECTION';
  const name =
    reference ?? (settings.isOn('USE_EXISTING_CONNECTION') || isImplied ? settings.text(setting) : undefined);
  if (!name || (reference && !reference.text) || name.text === component.name) return context;
  const node = context.find(name.text);
  if (node) {
    session.usesConnection = node.name;
    return walk.contextOf(node);
  }
  const problem = name.text
    ? `The connection ${name.text} is not in the job, or is deactivated.`
    : 'No connection is chosen.';
  const message = `${problem} Choose an active connection component.`;
  report.problem({ code: 'missing-connection', message, place: name.place });
  session.hasLostConnection = true;
  return context;
}
