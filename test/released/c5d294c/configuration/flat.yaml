contextValues:
  mailing_host: mail.example.com
datasetNamespace: retail
environments:
  production: [Dev]
  development: [Prod]
events:
  kinds: [job]
  per: output
  columnLineage: false
