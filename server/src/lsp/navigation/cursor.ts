import type { TextDocumentPositionParams } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Workspace } from '../../workspace/workspace';
import { pathOf } from '../uris';

export interface Cursor {
  file: string;
  text: string;
  offset: number;
}

export function cursorAt(workspace: Workspace, params: TextDocumentPositionParams): Cursor | undefined {
  const file = pathOf(params.textDocument.uri);
  const text = file && workspace.textOf(file);
  if (!file || !text) return undefined;
  return { file, text, offset: TextDocument.create('', '', 0, text).offsetAt(params.position) };
}
