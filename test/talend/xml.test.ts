import { expect, it } from 'vitest';
import { readItem } from '../../server/src/talend/read-item';
import { Settings } from '../../server/src/talend/settings';
import { parseXml } from '../../server/src/talend/xml';
import { job } from '../support/job-builder';

it('leads from decoded characters back to their escapes', () => {
  const text = `<a x='1'\r\n b="&quot;é&#xD;&#10;&#x1F600; name &amp; more"/>`;
  const value = parseXml('f', text).root!.text('b')!;
  expect(value.text).toBe('"é\r\n😀 name & more');
  const { start, end } = value.placeOf(value.text.indexOf('name'), value.text.indexOf(' more'));
  expect(text.slice(start, end)).toBe('name &amp;');
});

it('reads table cells that are stored as hex', () => {
  const xml =
    '<n><elementParameter name="T"><elementValue elementRef="A" value="610ac3a9" hexValue="true"/><elementValue elementRef="A" value="b"/></elementParameter></n>';
  expect(new Settings(parseXml('f', xml).root).table('T').map((row) => row.A!.text)).toEqual(['a\né', 'b']);
});

const whole = job().node('tJava_1').xml();

it.each([
  ['', 'empty', 1],
  ['package routines;', 'not-xml', 1],
  [whole.slice(0, whole.indexOf('UNIQUE_NAME')), 'malformed', 6],
  [whole.replace('</node>', '</other>'), 'malformed', 9],
  [whole.replace('  <node', '<<<<<<< HEAD\n  <node'), 'merge-conflict', 5],
  ['<!DOCTYPE a [<!ENTITY e SYSTEM "x">]>\n<a>&e;</a>', 'malformed', 1],
  ['<?xml version="1.0"?>\n<item/>', 'not-talend', 2],
  ['<a>'.repeat(5000) + '</a>'.repeat(5000), 'malformed', 1],
])('refuses bad item %#, with its line', (text, kind, line) => {
  const { fault } = readItem('f', text);
  expect([fault!.kind, text.slice(0, fault!.place.start).split('\n').length]).toEqual([kind, line]);
});

it('finds empty elements where they stand, however they are written, and none in a comment', () => {
  const text = `<r>\r\n<a x="1"/> <ab x="/>"/><a x='2'/><!-- <a x="no"/> --><p:c><a\r\n x="3" /></p:c><d><![CDATA[<a/>]]></d><_/></r>`;
  const { children } = parseXml('f', text).root!;
  const shown = [...children, ...children[3]!.children].map(({ name, place }) => [
    name,
    text.slice(place.start, place.end),
  ]);
  expect(shown).toEqual([
    ['a', '<a x="1"/>'],
    ['ab', '<ab x="/>"/>'],
    ['a', "<a x='2'/>"],
    ['c', '<p:c><a\r\n x="3" /></p:c>'],
    ['d', '<d><![CDATA[<a/>]]></d>'],
    ['_', '<_/>'],
    ['a', '<a\r\n x="3" />'],
  ]);
  expect([children[4]!.children, children[4]!.content]).toEqual([[], '<a/>']);
});
