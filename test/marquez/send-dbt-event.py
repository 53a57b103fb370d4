"""Reports a dbt model that reads the example's fact_sales, with OpenLineage's own client and dbt's names.

Usage: send-dbt-event.py NAMESPACE (MARQUEZ_URL | FOLDER)
"""

import sys
from datetime import datetime, timezone

from openlineage.client import OpenLineageClient
from openlineage.client.event_v2 import InputDataset, Job, OutputDataset, Run, RunEvent, RunState
from openlineage.client.facet_v2 import column_lineage_dataset as lineage
from openlineage.client.facet_v2 import schema_dataset
from openlineage.client.uuid import generate_new_uuid

namespace, destination = sys.argv[1:]
SOURCE, MODEL = "analytics.dw.fact_sales", "analytics.marts.country_revenue"


def schema(*names):
    fields = [schema_dataset.SchemaDatasetFacetFields(name=name, type="numeric") for name in names]
    return schema_dataset.SchemaDatasetFacet(fields=fields)


edges = lineage.ColumnLineageDatasetFacet(
    fields={"revenue": lineage.Fields(inputFields=[lineage.InputField(namespace, SOURCE, "amount_eur")])}
)
is_server = destination.startswith("http")
transport = {"type": "http", "url": destination} if is_server else {"type": "file", "log_file_path": f"{destination}/dbt"}
client = OpenLineageClient(config={"transport": transport})
run = Run(runId=str(generate_new_uuid()))
for state in (RunState.START, RunState.COMPLETE):
    client.emit(
        RunEvent(
            eventType=state,
            eventTime=datetime.now(timezone.utc).isoformat(),
            run=run,
            job=Job(namespace="dbt", name="analytics.marts.marts.revenue"),
            # Like dbt without a catalog, it gives no columns for the source. A second type would be a second column.
            inputs=[InputDataset(namespace, SOURCE)],
            outputs=[OutputDataset(namespace, MODEL, facets={"schema": schema("revenue"), "columnLineage": edges})],
        )
    )
