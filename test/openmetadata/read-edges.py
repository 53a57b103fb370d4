"""Prints the column edges that OpenMetadata's OpenLineage connector takes from the events on standard input.

No OpenMetadata server runs, so every table that the connector can name counts as ingested.
"""

import json
import sys
from types import SimpleNamespace

from metadata.ingestion.source.pipeline.openlineage.metadata import OpenlineageSource
from metadata.ingestion.source.pipeline.openlineage.utils import message_to_open_lineage_event


class Connector(OpenlineageSource):
    def __init__(self):
        pass

    def _resolve_table(self, data):
        for table, _ in self._iter_table_candidates(data):
            return SimpleNamespace(fqn=".".join(filter(None, [table.database, table.schema, table.name])))
        return None


for line in sys.stdin:
    event = message_to_open_lineage_event(json.loads(line))
    for sources in Connector()._get_column_lineage(event.inputs, event.outputs).values():
        for edges in sources.values():
            for edge in edges:
                for source in edge.fromColumns:
                    print(f"{edge.toColumn.root} <- {source.root}")
