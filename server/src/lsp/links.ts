import type { Location } from 'vscode-languageserver';
import type { Place } from '../model/place';
import { nameOf } from '../workspace/files/paths';
import type { Workspace } from '../workspace/workspace';
import { SHOW_GRAPH } from './graph/protocol';
import { text } from './markdown';
import { ClientCommand } from './protocol';
import { uriOf } from './uris';

/** Turns places into what a client can open. */
export class Links {
  constructor(
    private readonly workspace: Workspace,
    readonly hasClientCommands: boolean,
  ) {}

  location(place: Place): Location {
    return { uri: uriOf(place.file), range: this.workspace.rangeOf(place) };
  }

  /** A Markdown link that shows a place in the graph. Only our own client has one. */
  toGraph(place: Place): string | undefined {
    if (!this.hasClientCommands) return undefined;
    const { uri, range } = this.location(place);
    return `[Show in graph](command:${SHOW_GRAPH}?${encodeArguments([{ uri, position: range.start }])} "Show in graph")`;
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

function encodeArguments(values: unknown[]): string {
  // VS Code decodes the query twice, which would undo the URI's own escapes; JSON's spelling of `%` survives.
  const json = JSON.stringify(values).replaceAll('%', '\\u0025');
  return encodeURIComponent(json).replaceAll('(', '%28').replaceAll(')', '%29');
}
