import { type CodeAction, type Command, commands, type Disposable } from 'vscode';

/**
 * Gives each quick fix a command of its own, without arguments. VS Code keeps arguments in a cache that the Problems
 * view may drop while its menu is still open, and the fix then silently does nothing.
 */
export class BoundCommands implements Disposable {
  private readonly byCall = new Map<string, { id: string; registration: Disposable }>();

  bind(action: Command | CodeAction): Command | CodeAction {
    if (typeof action.command !== 'object') return action;
    const { title, command, arguments: values = [] } = action.command;
    const call = JSON.stringify([command, values]);
    let bound = this.byCall.get(call);
    if (!bound) {
      const id = `_${command}.${this.byCall.size}`;
      bound = { id, registration: commands.registerCommand(id, () => commands.executeCommand(command, ...values)) };
      this.byCall.set(call, bound);
    }
    return Object.assign(action, { command: { title, command: bound.id } });
  }

  dispose(): void {
    for (const { registration } of this.byCall.values()) registration.dispose();
  }
}
