context: Prod
jobNamespace: talend://${TALEND_LINEAGE_STAGE:-retail}
contextValues:
  - values: { crm_database: crm_live }
  - { context: Prod, job: Export*, values: { mailing_host: localhost } }
components:
  iCsvReader: { role: reader, file: FILENAME }
  iTableWriter: { role: writer, table: TABLE, connection: CONNECTION }
  iQueryReader: { role: reader, query: QUERY }
  iTopicWriter: { role: writer, namespace: 'kafka://bus.example.com:9092', name: FILENAME }
  iSame: { role: pass-through }
  iLog*: { role: none }
namespaceAliases:
  postgres://warehouse.example.com:5432: postgres://dw.example.com:5432
pathMappings:
  /data/prod/in: s3://lake/landing
defaultSchemas:
  postgres://shop.example.com:5432 shop: core
nameCase:
  postgres://shop.*: upper
columnCase:
  mysql://crm.*: upper
datasetAliases:
  mysql://crm.example.com:3306 crm_live.countries: mysql://crm.example.com:3306 crm_live.nations
namePatterns:
  - namespace: postgres://dw.*
    only: outputs
    pattern: 'analytics\.dw\.(dim|fact)_[a-z_]+'
    message: Tables start with dim_ or fact_.
columnTags:
  - { dataset: customers, column: '{email,*_name}', tags: [pii] }
events:
  kinds: [dataset, run]
  nest: true
  ownership: true
  omitFacets: [sourceCode]
tags:
  - { tags: [etl] }
  - { folder: warehouse, job: Load*, tags: ['domain=sales'] }
  - { dataset: dw.fact_*, tags: [gold] }
tagFormat: { separator: '=', defaultKey: label, split: true }
rules:
  machine-local-name: error
  unused-override: off
