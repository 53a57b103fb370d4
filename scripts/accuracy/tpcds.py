"""Prints TPC-DS's tables and queries as JSON, with the sources that sqlglot finds for each output column.

Takes the folder of a clone of sqlglot, whose test fixtures hold them.
"""
import json
import sys

sys.path[:0] = [sys.argv[1], f"{sys.argv[1]}/tests"]

from helpers import TPCDS_SCHEMA, load_sql_fixture_pairs
from sqlglot import exp, parse_one
from sqlglot.lineage import to_node
from sqlglot.optimizer import build_scope
from sqlglot.optimizer.qualify import qualify


def columns_of(sql):
    query = qualify(parse_one(sql), schema=TPCDS_SCHEMA, identify=False)
    scope = build_scope(query)
    for at in range(len(query.named_selects)):
        # By position, since two columns may have one name.
        leaves = [node for node in to_node(at, scope, None).walk() if isinstance(node.expression, exp.Table)]
        yield sorted({f"{node.expression.name}.{node.name.split('.')[-1]}".lower() for node in leaves})


queries = [
    {"sql": sql, "columns": list(columns_of(sql))}
    for _, sql, _ in load_sql_fixture_pairs("optimizer/tpc-ds/tpc-ds.sql")
]
json.dump({"tables": TPCDS_SCHEMA, "queries": queries}, sys.stdout)
