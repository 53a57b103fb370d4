import { randomUUID } from 'node:crypto';
import { Uri, type Webview } from 'vscode';

/** It holds nothing from a job. Images are allowed as data, since a PNG is drawn from one. */
export function pageOf(webview: Webview, dist: Uri): string {
  const asset = (name: string): Uri => webview.asWebviewUri(Uri.joinPath(dist, name));
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src 'nonce-${nonce}'; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<link rel="stylesheet" nonce="${nonce}" href="${asset('graph.css')}">
<title>Lineage</title>
</head>
<body class="tl-page"><script nonce="${nonce}" src="${asset('graph-webview.js')}"></script></body>
</html>`;
}
