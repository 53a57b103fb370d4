import { expect, test } from 'vitest';
import {
  readProject,
  readProjectLabel,
  readProjectSettings,
  readReferenceSettings,
} from '../../server/src/talend/project';
import { readProperties } from '../../server/src/talend/properties';
import { scanUses } from '../../server/src/talend/scan-item';
import { job } from '../support/job-builder';
import { projectXml, propertiesXml, running } from '../workspace/support';

test('properties give the id that versions share, not the xmi:id', () => {
  const text = propertiesXml('Load', '0.2', { id: '_1', deleted: true });
  const properties = { type: 'ProcessItem', id: '_1', label: 'Load', version: '0.2', purpose: 'R&D', authorId: '_u' };
  for (const saved of [text, text.replaceAll('"', "'").replace(/ (?=\w+=)/g, '\r\n\t')]) {
    expect(readProperties('f', saved)).toEqual({ properties: { ...properties, isRecycled: true } });
  }
});

test('properties that are cut short anywhere are a fault inside the file', () => {
  const text = propertiesXml('Load', '0.2').trimEnd();
  for (let length = 0; length < text.length - 1; length++) {
    expect(readProperties('f', text.slice(0, length)).fault?.place.end).toBeLessThanOrEqual(length);
  }
});

test('a project gives its label, users and references', () => {
  const text = projectXml('SHOP', '<referencedProject href="../LIB/talend.project#x"/>');
  expect(readProjectLabel(text)).toBe('SHOP');
  expect(readProject(text)).toMatchObject({ users: new Map([['_u', 'etl@example.com']]), references: ['LIB'] });
});

test('settings of another shape are empty, and what is not JSON is refused', () => {
  expect([readReferenceSettings('null'), readReferenceSettings('{"reference_projects":[1,null]}')]).toEqual([[], []]);
  expect([readProjectSettings('[]'), readProjectSettings('{"a":')]).toEqual([new Map(), undefined]);
});

test('a scan finds active calls, dynamic lists and joblets', () => {
  const xml = running(['A'], job().node('Audit_1', { PROCESS_TYPE_VERSION: '0.2' }))
    .node('tRunJob_2', { PROCESS: 'Off', ACTIVATE: false })
    .node('tRunJob_3', { PROCESS: 'B;C', 'PROCESS:PROCESS_TYPE_PROCESS': 'LIB:_B;_C' })
    .xml();
  expect(scanUses(xml, (type) => type === 'Audit')).toEqual({
    children: [
      { id: '_A', label: 'A', version: 'Latest' },
      { id: '_B', project: 'LIB', label: 'B', version: 'Latest' },
      { id: '_C', label: 'C', version: 'Latest' },
    ],
    components: [{ type: 'Audit', version: '0.2' }],
  });
});
