"""Filters a dump of swift-api-digester, which also lists what is `package`, down to what is public."""

import json
import sys
from typing import Any

Node = dict[str, Any]


def is_public(node: Node) -> bool:
    """Extensions of other modules' types are all `package`, and are listed even so."""
    if node.get("isExternal") and node["kind"] == "TypeDecl":
        return any(map(is_public, node.get("children", [])))
    return not node.get("isInternal") and node["kind"] != "Import"


def pruned(node: Node, public_types: set[str]) -> Node:
    kept = dict(node)
    if "children" in node:
        kept["children"] = [pruned(child, public_types) for child in node["children"] if is_public(child)]
    if "accessors" in node:
        kept["accessors"] = list(filter(is_public, node["accessors"]))
    if "conformances" in node:
        kept["conformances"] = [
            protocol
            for protocol in node["conformances"]
            if "Whistle" not in protocol["usr"] or protocol["usr"] in public_types
        ]
    return kept


def main() -> None:
    root = json.load(sys.stdin)["ABIRoot"]
    public_types = {node.get("usr", "") for node in root["children"] if is_public(node)}
    json.dump({"ABIRoot": pruned(root, public_types)}, sys.stdout)


if __name__ == "__main__":
    main()
