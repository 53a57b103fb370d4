/** The script of the editor's webview. It holds no graph: the extension sends one picture at a time. */
import type { FromWebview, Question, ToWebview } from '../messages';
import { GraphView } from './graph-view';
import './graph.css';
import './job-view/job-view.css';

declare function acquireVsCodeApi(): { postMessage(message: FromWebview): void; setState(kept: unknown): void };

const editor = acquireVsCodeApi();
const waiting = new Map<number, (answer: ToWebview & { type: 'answer' }) => void>();
let lastId = 0;

function ask<Result>(question: Question): Promise<Result> {
  return new Promise((resolve, reject) => {
    waiting.set(++lastId, ({ result, fault }) =>
      fault === undefined ? resolve(result as Result) : reject(new Error(fault)),
    );
    editor.postMessage({ ...question, id: lastId });
  });
}

const graph: GraphView = new GraphView(document.body, {
  showsInside: true,
  picture: (view) => ask({ type: 'picture', view }),
  search: (text, view) => ask({ type: 'search', view, text }),
  sheets: {
    sheet: (component) => ask({ type: 'sheet', view: graph.view, component }),
    lineage: (component, column) => ask({ type: 'lineage', view: graph.view, component, column }),
    run: (command, values) => editor.postMessage({ type: 'run', command, values }),
  },
  open: (place) => editor.postMessage({ type: 'open', place }),
  saveImage: (image) => editor.postMessage({ type: 'saveImage', image }),
  saveView: (view, title) => editor.postMessage({ type: 'saveView', view, title }),
  shown: (view, title) => editor.postMessage({ type: 'shown', view, title }),
  chooseSource: () => editor.postMessage({ type: 'chooseSource' }),
  toggleFollowing: () => editor.postMessage({ type: 'toggleFollowing' }),
});

window.addEventListener('message', ({ data: message }: MessageEvent<ToWebview>) => {
  if (message.type === 'show') void graph.show(message.view, message.inspected);
  else if (message.type === 'refresh') void graph.refresh();
  else if (message.type === 'keep') editor.setState(message.kept);
  else if (message.type === 'state') graph.showHostState(message.state);
  else if (message.type === 'answer') {
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  }
});
editor.postMessage({ type: 'ready' });
