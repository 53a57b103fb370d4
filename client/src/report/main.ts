/** The script of the HTML report. It is built to `dist/report.js`, and runs after `dist/pictures.js`. */
import { parse } from 'devalue';
import type { LineageGraph } from '../../../server/src/model/graph';
import type { Place } from '../../../server/src/model/place';
import { PAGE_IDS, type PagePictures, type PageTable } from '../../../server/src/model/report-page';
import { DEFAULT_VIEW, focusedOn } from '../../../server/src/model/view';
import { html } from '../graph/renderer/dom';
import { GraphView } from '../graph/renderer/graph-view';
import { TableView } from './table-view';
import '../graph/renderer/graph.css';
import './report.css';

declare const talendLineage: { picturesOf(graph: LineageGraph): PagePictures };

/** A larger report opens on its mapping, so that it shows at once. */
const QUICKLY_DRAWN_JOBS = 100;

interface Tab {
  button: HTMLElement;
  panel: HTMLElement;
  view?: TableView;
  matches: number;
}

class ReportPage {
  private readonly input = html('input', {
    type: 'search',
    placeholder: 'Search the tables',
    'aria-label': 'Search the tables',
  });
  private readonly graphTab = this.tab('Graph', html('section', { class: 'report-graph', role: 'tabpanel' }));
  private readonly tableTabs: Tab[];
  private drawing?: { pictures: PagePictures; graph: GraphView };
  private current = this.graphTab;

  constructor(
    tables: PageTable[],
    private readonly graphData: HTMLElement | null,
  ) {
    this.tableTabs = tables.map((table) => {
      const view = new TableView(table, (id) => this.reveal(id));
      return { ...this.tab(table.name, view.root), view };
    });
    const tabs = [this.graphTab, ...this.tableTabs];
    for (const tab of tabs) tab.button.addEventListener('click', () => this.show(tab));
    document.querySelector('header')?.append(this.input);
    document.body.append(
      html('nav', { class: 'report-tabs', role: 'tablist' }, ...tabs.map((tab) => tab.button)),
      ...tabs.map((tab) => tab.panel),
    );
    this.input.addEventListener('input', () => this.search(this.input.value));
    this.count('');
    this.show(Number(graphData?.dataset.jobs) > QUICKLY_DRAWN_JOBS ? (this.tableTabs[0] as Tab) : this.graphTab);
  }

  private draw(): { pictures: PagePictures; graph: GraphView } {
    if (this.drawing) return this.drawing;
    const Place = ([file, line]: [string, number]): Place => ({ file, start: line, end: line });
    const pictures = talendLineage.picturesOf(parse(this.graphData?.textContent ?? '', { Place }) as LineageGraph);
    const graph = new GraphView(this.graphTab.panel, { ...pictures, open: (place) => this.open(place) });
    void graph.show(DEFAULT_VIEW);
    return (this.drawing = { pictures, graph });
  }

  private tab(name: string, panel: HTMLElement): Tab {
    return { button: html('button', { type: 'button', role: 'tab' }, name, html('small')), panel, matches: 0 };
  }

  private show(wanted: Tab): void {
    this.current = wanted;
    for (const { button, panel } of [this.graphTab, ...this.tableTabs]) {
      button.ariaSelected = String(panel === wanted.panel);
      panel.hidden = panel !== wanted.panel;
    }
    if (wanted.view) wanted.view.draw();
    else this.draw();
  }

  /** Stays on a table that has matches, else goes to the first one that has. */
  private search(text: string): void {
    this.count(text);
    const hasMatches = ({ matches }: Tab): boolean => matches > 0;
    this.show(
      [this.current, ...this.tableTabs].find(hasMatches) ??
        (this.current.view ? this.current : (this.tableTabs[0] as Tab)),
    );
  }

  private count(text: string): void {
    for (const tab of this.tableTabs) {
      tab.matches = tab.view?.search(text) ?? 0;
      tab.button.lastElementChild?.replaceChildren(tab.matches.toLocaleString('en'));
    }
  }

  private reveal(id: string): void {
    this.show(this.graphTab);
    const { pictures, graph } = this.draw();
    const port = pictures.portOf(id);
    void graph.show(focusedOn(graph.view, port.card, port.row === undefined ? undefined : port));
  }

  /** The page has no job files, so a place leads to the rows that cite it. */
  private open({ file, start: line }: Place): void {
    const isCited = this.tableTabs.some(({ view }) => view?.search(`${file}:${line}`));
    this.input.value = isCited ? `${file}:${line}` : file;
    this.search(this.input.value);
  }
}

new ReportPage(
  JSON.parse(document.getElementById(PAGE_IDS.tables)?.textContent ?? '') as PageTable[],
  document.getElementById(PAGE_IDS.graph),
);
