import { Lexer, type MarkedToken, type Token } from 'marked';
import { button, html } from '../dom';
import type { SheetHost } from './host';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

/** A hover as elements. Only what hovers use is drawn, and no text is ever read as HTML. */
export function fromMarkdown(markdown: string, host: SheetHost): (Node | string)[] {
  const all = (tokens: Token[]): (Node | string)[] => tokens.map((token) => one(token as MarkedToken));
  const one = (token: MarkedToken): Node | string => {
    switch (token.type) {
      case 'paragraph':
        return html('p', {}, ...all(token.tokens));
      case 'strong':
      case 'em':
        return html(token.type, {}, ...all(token.tokens));
      case 'code':
        return html('pre', {}, token.text);
      case 'codespan':
        return html('code', {}, unescaped(token.text));
      case 'table': {
        const rows = token.rows.map((row) => html('tr', {}, ...row.map((cell) => html('td', {}, ...all(cell.tokens)))));
        return html('table', {}, ...rows);
      }
      case 'link': {
        const [, command = '', query = ''] = /^command:([\w.]+)\?(.*)$/.exec(token.href) ?? [];
        const run = (): void => host.run(command, JSON.parse(decodeURIComponent(query)) as unknown[]);
        return button({ class: 'tl-link' }, run, ...all(token.tokens));
      }
      default:
        return 'text' in token ? unescaped(token.text) : '';
    }
  };
  return all(Lexer.lex(markdown));
}

/** The lexer prepares its text for HTML. */
function unescaped(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|#39);/g, (whole, name: string) => ENTITIES[name] ?? whole);
}
