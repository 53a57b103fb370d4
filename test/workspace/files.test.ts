import path from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { childOf, isWithin, upwardsFrom } from '../../server/src/model/paths';
import { normalisePath } from '../../server/src/workspace/files/disk';
import { decode } from '../../server/src/workspace/files/decode';

describe('decoding', () => {
  const xml = (encoding: string, body: string) => `<?xml version="1.0" encoding="${encoding}"?><a b="${body}"/>`;

  test.each([
    ['utf8', false],
    ['utf8', true],
    ['utf16le', true],

    ['utf16be', true],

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

  test.each(['utf16le', 'utf16be'])('knows %s by its XML declaration alone', (encoding) => {
    expect(decode(iconv.encode(xml('UTF-16', 'é €'), encoding))).toBe(xml('UTF-16', 'é €'));
  });

  test.each([
    ['UTF-16 without a byte order mark', iconv.encode('dir=a', 'utf16le')],
    ['UTF-16 without a byte order mark', iconv.encode('dir=a', 'utf16be')],
    ['UTF-32', iconv.encode('dir=a', 'utf32le', { addBOM: true })],
    ['UTF-32', iconv.encode('dir=a', 'utf32be', { addBOM: true })],
    ['mixes UTF-8 with another encoding', Buffer.concat([Buffer.from('é à ü '), Buffer.of(0xe9)])],
    ['declares an encoding that is not supported', iconv.encode(xml('IBM850', 'é'), 'cp850')],
  ])('refuses with "%s"', (cause, bytes) => {
    expect(() => decode(bytes)).toThrow(cause);
  });

  test('does not take Windows-1252 for a mixture', () => {
    const text = '„Fuß“ «\u00a0été\u00a0» “amanhã” NÃO';
    expect(decode(iconv.encode(text, 'windows-1252'))).toBe(text);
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
