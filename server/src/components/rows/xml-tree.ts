import { derivedFrom, type Value } from '../../java/value';
import { textAt, type PlacedText } from '../../model/place';
import type { XmlElement } from '../../talend/xml';

/** A tXMLMap's document column is built from the expressions at every depth of its tree. */
export function evaluateTree(
  column: XmlElement,
  evaluate: (code: PlacedText) => Value,
): { value: Value; code: PlacedText } {
  const codes = expressionsIn(column);
  const text = codes.map((code) => code.text.trim()).join(', ');
  return { value: derivedFrom(codes.map(evaluate)), code: textAt(text, column.startTag) };
}

function expressionsIn(element: XmlElement): PlacedText[] {
  const code = element.text('expression');
  return [...(code?.text.trim() ? [code] : []), ...element.all('children').flatMap(expressionsIn)];
}
