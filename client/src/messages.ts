import { window } from 'vscode';

/** Notifications turn `[label](command:…)` into a link, and job names or a server's answer could hold one. */
export function withoutLinks(text: string): string {
  return text.replaceAll('](', '] (');
}

/** Quick picks and the status bar draw `$(name)` as an icon. */
export function withoutIcons(text: string): string {
  return text.replace(/\$\([\w~-]+\)/g, '\\$&');
}

export type Actions = Record<string, () => unknown>;

/** Shows a notification with buttons. It does not wait, since a notification may never be dismissed. */
export function notify(level: 'information' | 'warning' | 'error', message: string, actions: Actions = {}): void {
  const show = {
    information: window.showInformationMessage,
    warning: window.showWarningMessage,
    error: window.showErrorMessage,
  }[level];
  void show(withoutLinks(message), ...Object.keys(actions)).then((chosen) => chosen && actions[chosen]?.());
}
