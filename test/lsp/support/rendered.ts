import { marked, type Tokens } from 'marked';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

/** A hover as its reader sees it, by the Markdown parser that VS Code uses. */
export function rendered(markdown: string | undefined): string {
  return (marked.parse(markdown ?? '') as string)
    .replace(/<\/td>\n(?=<td)/g, ' ')
    .replace(/<[^>]*>/g, '')
    .replace(/&(amp|lt|gt|quot|#39);/g, (_, name: string) => ENTITIES[name]!)
    .replace(/\n+/g, '\n')
    .trim();
}

export function tokensOf<Token>(markdown: string | undefined, type: string): Token[] {
  const found: Token[] = [];
  marked.walkTokens(marked.lexer(markdown ?? ''), (token) => {
    if (token.type === type) found.push(token as Token);
  });
  return found;
}

export function linksOf(markdown: string | undefined): { label: string; href: string }[] {
  return tokensOf<Tokens.Link>(markdown, 'link').map(({ raw, href }) => ({ label: rendered(raw), href }));
}
