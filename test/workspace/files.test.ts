import path from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { decode } from '../../server/src/workspace/files/decode';
import { childOf, isWithin, normalisePath, upwardsFrom } from '../../server/src/workspace/files/paths';

describe('decoding', () => {
  const xml = (encoding: string, body: string) => `<?xml version="1.0" encoding="${encoding}"?><a b="${body}"/>`;

  test.each([
    ['utf8', false],
    ['utf8', true],
    ['utf16le', true],
    ['utf16le', false],
    ['utf16be', true],
    ['utf16be', false],
    ['utf32le', true],
    ['windows-1252', false],
  ])('%s (mark: %s) gives the same text, whatever is declared', (encoding, addBOM) => {
    for (const text of [xml('UTF-8', 'é €'), xml('ISO-8859-1', 'é €'), 'dir=Année']) {
      expect(decode(iconv.encode(text, encoding, { addBOM }))).toBe(text);
    }
  });

  test.each([
    ['Shift_JIS', '倉庫'],
    ['ISO-8859-15', '€ œ'],
  ])('follows a declaration of %s', (encoding, body) => {
    expect(decode(iconv.encode(xml(encoding, body), encoding))).toBe(xml(encoding, body));
  });

  test('keeps to UTF-8 despite one stray byte', () => {
    expect(decode(Buffer.concat([Buffer.from('é à ü '), Buffer.of(0xe9)]))).toBe('é à ü \uFFFD');
  });
});

describe('Windows paths', () => {
  test.each([
    ['C:\\Talend Work\\P\\', 'c:/Talend Work/P', ['c:/Talend Work/P', 'c:/Talend Work', 'c:/']],
    ['\\\\?\\D:\\a\\..\\b', 'd:/b', ['d:/b', 'd:/']],
    ['\\\\?\\UNC\\NAS\\etl\\P', '//nas/etl/P', ['//nas/etl/P', '//nas/etl']],
    ['Z:\\', 'z:/', ['z:/']],
    ['\\\\nas\\etl\\P', '//nas/etl/P', ['//nas/etl/P', '//nas/etl']],
    ['\\\\nas\\etl', '//nas/etl', ['//nas/etl']],
  ])('%s', (typed, normal, upwards) => {
    expect(normalisePath(typed, path.win32)).toBe(normal);
    expect([...upwardsFrom(normal)]).toEqual(upwards);
    expect(childOf(normal, 'x')).toBe(normalisePath(`${typed}\\x`, path.win32));
    expect(isWithin(childOf(normal, 'x'), normal)).toBe(true);
  });

  test('a folder does not hold another whose name starts alike', () => {
    expect(isWithin('c:/work2/a', 'c:/work')).toBe(false);
  });
});
