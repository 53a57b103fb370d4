import type { Command, Location } from 'vscode-languageserver';
import { nameOf } from '../../model/paths';
import type { FileLocation as ReportLocation, Place } from '../../model/place';
import { SHOW_GRAPH } from '../../protocol/graph';
import { uriOf } from '../../protocol/uris';
import { ClientCommand } from '../../protocol/workspace';
import type { Workspace } from '../../workspace/workspace';
import { text } from '../hover/markdown';

/** Turns places into what a client can open. */
export class Links {
  constructor(
    private readonly workspace: Workspace,
    readonly hasClientCommands: boolean,
  ) {}

  uriOf(file: string): string {
    return uriOf(this.workspace.pathOf(file));
  }

  location(place: Place): Location {
    return { uri: this.uriOf(place.file), range: this.workspace.rangeOf(place) };
  }

  /** A Markdown link that shows a place in the graph. Only our own client has one. */
  toGraph(place: Place): string | undefined {
    if (!this.hasClientCommands) return undefined;
    const { uri, range } = this.location(place);
    return `[Show in graph](command:${SHOW_GRAPH}?${encodeArguments([{ uri, position: range.start }])} "Show in graph")`;
  }

  /** Markdown links to the commands that end a gap which waits on a server's definitions. */
  toDefinitions(server: string): string[] {
    if (!this.hasClientCommands) return [];
    return definitionCommands(server).map(
      ({ title, command, arguments: values = [] }) =>
        `[${title}](command:${command}?${encodeArguments(values)} "${title}")`,
    );
  }

  /** A Markdown link whose label is plain text. */
  to(place: Place | undefined, label: string): string {
    const shown = text(label, 80);
    if (!place) return shown;
    const location = this.location(place);
    const { line, character } = location.range.start;
    // VS Code drops links of schemes that it does not know, so only a command can lead into an archive.
    const target = this.hasClientCommands
      ? `command:${ClientCommand.open}?${encodeArguments([location])}`
      : `${location.uri}#L${line + 1},${character + 1}`;
    const title = `${nameOf(place.file).replace(/[^\p{L}\p{N}_. -]/gu, '')}, line ${line + 1}`;
    return `[${shown}](${target} "${title}")`;
  }
}

/** Without a server, there is no query. */
export function definitionCommands(server: string | undefined): Command[] {
  const copy = { title: 'Copy the query that fetches this', command: ClientCommand.copyQuery, arguments: [server] };
  return [...(server ? [copy] : []), { title: 'Add definitions', command: ClientCommand.addDefinitions }];
}

function encodeArguments(values: unknown[]): string {
  // VS Code decodes the query twice, which would undo the URI's own escapes; JSON's spelling of `%` survives.
  const json = JSON.stringify(values).replaceAll('%', '\\u0025');
  return encodeURIComponent(json).replaceAll('(', '%28').replaceAll(')', '%29');
}

/** Reports count lines and columns from 1, and LSP from 0. */
export function lspLocation(location: ReportLocation | undefined): Location | undefined {
  if (!location) return undefined;
  const start = { line: location.line - 1, character: location.column - 1 };
  return { uri: uriOf(location.file), range: { start, end: start } };
}
